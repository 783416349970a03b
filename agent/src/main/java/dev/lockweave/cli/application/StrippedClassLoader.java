package dev.lockweave.cli.application;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/**
 * Loads an application's classes for reflection, with their code taken out so that none of it can
 * run. A war's classes load without their container: a supertype that is absent is left out, and an
 * absent type in a signature becomes an empty interface. Its resources are the real class files.
 */
public final class StrippedClassLoader extends ClassLoader {
  private final ApplicationClasses application;
  private final Set<String> absent = new HashSet<>();
  private final Map<String, String> incomplete = new LinkedHashMap<>();

  public StrippedClassLoader(ApplicationClasses application) {
    super(ClassLoader.getSystemClassLoader().getParent());
    this.application = application;
  }

  /** The loaded classes that lack a supertype, or are absent themselves, with what they lack. */
  public Map<String, String> incomplete() {
    return Collections.unmodifiableMap(incomplete);
  }

  @Override
  public @Nullable InputStream getResourceAsStream(String path) {
    InputStream fromJdk = super.getResourceAsStream(path);
    ClassFile file = application.find(path.replaceFirst("\\.class$", ""));
    return fromJdk != null || file == null ? fromJdk : new ByteArrayInputStream(file.bytes());
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    ClassFile file = application.find(name);
    ClassWriter stripped = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    if (file != null) {
      file.read(
          reader -> {
            reader.accept(new CodeStripper(stripped, this), ClassReader.SKIP_CODE);
            return stripped;
          });
    } else if (absent.contains(name)) {
      int access = Opcodes.ACC_PUBLIC | Opcodes.ACC_INTERFACE | Opcodes.ACC_ABSTRACT;
      stripped.visit(Opcodes.V1_8, access, name.replace('.', '/'), null, "java/lang/Object", null);
      incomplete.put(name, name);
    } else {
      throw new ClassNotFoundException(name);
    }
    byte[] bytes = stripped.toByteArray();
    return defineClass(name, bytes, 0, bytes.length);
  }

  /** Notes a class that another one refers to, and tells whether the application or JDK has it. */
  boolean isAvailable(String internalName) {
    boolean isAvailable =
        application.find(internalName) != null || getResource(internalName + ".class") != null;
    if (!isAvailable && !internalName.startsWith("java/")) {
      absent.add(internalName.replace('/', '.'));
    }
    return isAvailable;
  }

  /** Notes the first of the supertypes that is absent, or has an absent supertype itself. */
  void recordSupertypes(String internalName, String superclass, String[] interfaces) {
    Stream.concat(Stream.of(superclass), Arrays.stream(interfaces))
        .flatMap(this::withAncestors)
        .filter(supertype -> !isAvailable(supertype))
        .findFirst()
        .ifPresent(
            missing -> incomplete.put(internalName.replace('/', '.'), missing.replace('/', '.')));
  }

  private Stream<String> withAncestors(String type) {
    return Stream.concat(
        Stream.of(type),
        application.index().hierarchy(type).stream()
            .flatMap(
                above ->
                    (above.access & Opcodes.ACC_INTERFACE) != 0
                        ? above.interfaces.stream()
                        : Stream.of(above.superName)));
  }
}
