package dev.lockweave.instrument;

import dev.lockweave.host.GeneratedProxies;
import dev.lockweave.host.Supertypes;
import dev.lockweave.instrument.match.ClassCatalog;
import dev.lockweave.instrument.match.MatchCriteria;
import dev.lockweave.instrument.match.MethodMatcher;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * The file of a hidden class, or of a VM-anonymous one before Java 17. Any number of classes in one
 * loader can have its name, so it is kept with its class and out of the loader's catalog. It
 * outlasts a detach, as the woven code does.
 */
final class HiddenClassFile {
  /** In the names of the JDK's helpers for a class, which have none of the application's code. */
  private static final String[] JDK_MARKERS = {
    "$$InjectedInvoker", "$$TypeSwitch", "$$StringConcat"
  };

  private static final ClassValue<AtomicReference<@Nullable HiddenClassFile>> BY_CLASS =
      new ClassValue<AtomicReference<@Nullable HiddenClassFile>>() {
        @Override
        protected AtomicReference<@Nullable HiddenClassFile> computeValue(Class<?> type) {
          return new AtomicReference<>();
        }
      };

  final String name;
  final Set<String> wovenMethods;
  private final byte[] bytes;

  /** Takes the bytes from before the weaving. */
  HiddenClassFile(String name, byte[] bytes, Set<String> wovenMethods) {
    this.name = name;
    this.bytes = bytes;
    this.wovenMethods = wovenMethods;
  }

  /** Whether it is a hidden class in which a method can be selected. */
  static boolean isApplicationClass(Class<?> type) {
    return LoadedClasses.isHidden(type) && !isExempt(type.getClassLoader(), type.getName());
  }

  /** This runs for each lambda that the JVM links, so it must not use one itself. */
  static boolean isExempt(@Nullable ClassLoader loader, String name) {
    if (LoadedClasses.isJdkOrAgentClass(loader, name) || GeneratedProxies.hasGeneratedName(name)) {
      return true;
    }
    for (String marker : JDK_MARKERS) {
      if (name.contains(marker)) {
        return true;
      }
    }
    return false;
  }

  /** Null if the agent has not kept the class's file. */
  static @Nullable HiddenClassFile keptFor(Class<?> type) {
    return BY_CLASS.get(type).get();
  }

  /** The file that was kept, or else an outline of the class, without code or annotations. */
  static HiddenClassFile of(Class<?> type) {
    HiddenClassFile kept = keptFor(type);
    if (kept != null) {
      return kept;
    }
    String name = LoadedClasses.nameInFile(type);
    Class<?> superclass = type.isInterface() ? Object.class : type.getSuperclass();
    ClassWriter writer = new ClassWriter(0);
    writer.visit(
        Opcodes.V1_8,
        type.getModifiers(),
        name.replace('.', '/'),
        null,
        Type.getInternalName(superclass),
        Arrays.stream(type.getInterfaces()).map(Type::getInternalName).toArray(String[]::new));
    for (Method method : methodsOf(type)) {
      // Without its code, a bridge has to stand for the method that it calls.
      int access = method.getModifiers() & ~(Opcodes.ACC_BRIDGE | Opcodes.ACC_ABSTRACT);
      writer.visitMethod(access, method.getName(), Type.getMethodDescriptor(method), null, null);
    }
    return new HiddenClassFile(name, writer.toByteArray(), Collections.emptySet());
  }

  /** The methods that the class declares, or that it may declare if reflection cannot tell. */
  static List<Method> methodsOf(Class<?> type) {
    List<Method> methods = new ArrayList<>();
    for (Class<?> each : Supertypes.of(type)) {
      try {
        Collections.addAll(methods, each.getDeclaredMethods());
        if (each == type) {
          break;
        }
      } catch (LinkageError typeInSignatureIsAbsent) {
        // The class may override any method of its supertypes.
      }
    }
    return methods;
  }

  void keepFor(Class<?> type) {
    BY_CLASS.get(type).set(this);
  }

  /** A matcher in which this file's name stands for this file. */
  MethodMatcher matcher(LoaderState loader, MatchCriteria criteria) {
    return new MethodMatcher(
        criteria,
        new ClassCatalog(each -> each.equals(name) ? bytes : loader.read(each), criteria));
  }
}
