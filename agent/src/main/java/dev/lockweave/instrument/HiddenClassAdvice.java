package dev.lockweave.instrument;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lockweave.host.Log;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/**
 * The code that is copied into the JDK's methods that define hidden classes, for {@link
 * HiddenClassWeaver}. The JVM shows such a class to no transformer. On Java 8 the method is native,
 * so nothing is woven there.
 */
@SuppressWarnings({"NullAway", "UnusedVariable"}) // Assignments are outputs.
final class HiddenClassAdvice {
  private static final String UNSAFE = "sun.misc.Unsafe";
  private static final String DEFINE_ANONYMOUS =
      ".defineAnonymousClass(Ljava/lang/Class;[B[Ljava/lang/Object;)Ljava/lang/Class;";

  /** The method of {@code JavaLangAccess} through which every {@code Lookup} defines a class. */
  private static final String DEFINE_FOR_LOOKUP =
      ".defineClass(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;[B"
          + "Ljava/security/ProtectionDomain;ZILjava/lang/Object;)Ljava/lang/Class;";

  /** The JDK's {@code MethodHandleNatives.Constants.HIDDEN_CLASS}. */
  private static final int HIDDEN_FLAG = 2;

  /** The classes to weave in this JVM. */
  static final List<Class<?>> DEFINERS = findDefiners();

  private HiddenClassAdvice() {}

  private static List<Class<?>> findDefiners() {
    int release = ClassDefiner.IS_JAVA_8 ? 8 : Integer.getInteger("java.specification.version", 0);
    List<Class<?>> definers = new ArrayList<>();
    if (release >= 9 && release <= 16) {
      addIfPresent(UNSAFE, definers);
    }
    // It is an anonymous class, whose number differs between releases.
    for (int number = 2; release >= 15 && number > 0; number--) {
      if (addIfPresent("java.lang.System$" + number, definers)) {
        break;
      }
    }
    return definers;
  }

  private static boolean addIfPresent(String className, List<Class<?>> classes) {
    try {
      return classes.add(Class.forName(className, false, null));
    } catch (ClassNotFoundException absent) {
      return false;
    }
  }

  static byte @Nullable [] weave(Class<?> definer, byte[] classFile) {
    String name = definer.getName();
    // Java 11 also names the redefined class for the classes that it loads to verify that one.
    if (!PendingDefinitions.nameIn(classFile).equals(name)) {
      return null;
    }
    byte[] woven =
        AdviceWeaver.weave(
            classFile,
            name.equals(UNSAFE)
                ? Collections.singletonMap(
                    name + DEFINE_ANONYMOUS, Advice.to(BeforeUnsafe.class, AfterDefinition.class))
                : Collections.singletonMap(
                    name + DEFINE_FOR_LOOKUP,
                    Advice.to(BeforeLookup.class, AfterDefinition.class)));
    if (!new String(woven, ISO_8859_1).contains("LockweaveBridge")) {
      Log.warn("The agent cannot lock the methods of hidden classes in this JVM.");
    }
    return woven;
  }

  static final class BeforeLookup {
    private BeforeLookup() {}

    @Advice.OnMethodEnter
    static Object enter(
        @Advice.Argument(0) Object loader,
        @Advice.Argument(2) String name,
        @Advice.Argument(value = 3, readOnly = false) byte[] bytes,
        @Advice.Argument(value = 5, readOnly = false) boolean initialize,
        @Advice.Argument(6) int flags) {
      if (loader == null || (flags & HIDDEN_FLAG) == 0) {
        return null;
      }
      byte[][] classFile = {bytes};
      Object definition =
          LockweaveBridge.defineHidden((ClassLoader) loader, name, classFile, initialize);
      bytes = classFile[0];
      initialize = initialize && definition == null;
      return definition;
    }
  }

  static final class BeforeUnsafe {
    private BeforeUnsafe() {}

    @Advice.OnMethodEnter
    static Object enter(
        @Advice.Argument(0) Object host,
        @Advice.Argument(value = 1, readOnly = false) byte[] bytes) {
      ClassLoader loader = host == null ? null : ((Class<?>) host).getClassLoader();
      if (loader == null || bytes == null) {
        return null;
      }
      byte[][] classFile = {bytes};
      Object definition = LockweaveBridge.defineHidden(loader, null, classFile, false);
      bytes = classFile[0];
      return definition;
    }
  }

  static final class AfterDefinition {
    private AfterDefinition() {}

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(
        @Advice.Enter Object definition,
        @Advice.Return Object type,
        @Advice.Thrown Throwable thrown)
        throws Throwable {
      LockweaveBridge.exit(definition, type, thrown);
    }
  }
}
