package dev.lockweave.instrument;

import java.util.HashMap;
import java.util.Map;
import net.bytebuddy.asm.Advice;

/** The code that is copied into {@link ClassLoader} for {@link ClassDefinitionGuard}. */
@SuppressWarnings({"NullAway", "UnusedVariable"}) // Assignments are outputs.
final class ClassLoaderAdvice {
  private static final Map<String, Advice> BY_METHOD = new HashMap<>();

  static {
    BY_METHOD.put(
        "java.lang.ClassLoader.defineClass(Ljava/lang/String;[BIILjava/security/ProtectionDomain;)Ljava/lang/Class;",
        Advice.to(AroundDefineClass.class));
    BY_METHOD.put(
        "java.lang.ClassLoader.addClass(Ljava/lang/Class;)V", Advice.to(BeforeAddClass.class));
  }

  private ClassLoaderAdvice() {}

  static byte[] weave(byte[] classFile) {
    return AdviceWeaver.weave(classFile, BY_METHOD);
  }

  static final class AroundDefineClass {
    private AroundDefineClass() {}

    @Advice.OnMethodEnter
    static void enter(
        @Advice.This Object loader,
        @Advice.Argument(0) String name,
        @Advice.Argument(value = 1, readOnly = false) byte[] bytes,
        @Advice.Argument(value = 2, readOnly = false) int offset,
        @Advice.Argument(value = 3, readOnly = false) int length) {
      byte[] woven =
          LockweaveBridge.define((ClassLoader) loader, name, bytes, offset, length, null);
      if (woven != null) {
        bytes = woven;
        offset = 0;
        length = woven.length;
      }
    }

    /** Returns true to run the method's body again. */
    @Advice.OnMethodExit(
        onThrowable = Throwable.class,
        repeatOn = Advice.OnNonDefaultValue.class,
        backupArguments = false)
    static boolean exit(
        @Advice.This Object loader,
        @Advice.Argument(0) String name,
        @Advice.Argument(value = 1, readOnly = false) byte[] bytes,
        @Advice.Argument(value = 2, readOnly = false) int offset,
        @Advice.Argument(value = 3, readOnly = false) int length,
        @Advice.Thrown Throwable thrown) {
      byte[] woven =
          thrown == null
              ? null
              : LockweaveBridge.define((ClassLoader) loader, name, bytes, offset, length, thrown);
      if (woven != null) {
        bytes = woven;
        offset = 0;
        length = woven.length;
      }
      return woven != null;
    }
  }

  static final class BeforeAddClass {
    private BeforeAddClass() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.This Object loader, @Advice.Argument(0) Object type) {
      LockweaveBridge.register((ClassLoader) loader, (Class<?>) type);
    }
  }
}
