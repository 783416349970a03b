package dev.lockweave.instrument.match;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The classes that one class loader sees, each read at most once. It does not depend on the rules,
 * beyond the annotations that it looks out for, so a reload need not read the application again.
 */
public final class ClassCatalog {
  private final ClassFileSource files;
  private final Set<String> annotations;
  private final List<byte[]> descriptors = new ArrayList<>();
  private final Map<String, ClassHeader> headers = new ConcurrentHashMap<>();
  private final Map<String, List<MethodDeclaration>> methods = new ConcurrentHashMap<>();

  public ClassCatalog(ClassFileSource files, MatchCriteria criteria) {
    this.files = files;
    this.annotations = criteria.annotations.types();
    for (String annotation : annotations) {
      descriptors.add(("L" + annotation.replace('.', '/') + ";").getBytes(UTF_8));
    }
  }

  public boolean serves(MatchCriteria criteria) {
    return annotations.equals(criteria.annotations.types());
  }

  /** Takes in a class as it is being defined, which may differ from what its loader serves. */
  public ClassHeader add(byte[] classFile) {
    ClassHeader header = new ClassHeader(classFile, descriptors);
    headers.put(header.name, header);
    return header;
  }

  List<MethodDeclaration> addMethods(String className, byte[] classFile) {
    List<MethodDeclaration> declared = MethodDeclarations.in(classFile);
    methods.put(className, declared);
    return declared;
  }

  public @Nullable ClassHeader header(String className) {
    ClassHeader known = headers.get(className);
    if (known != null) {
      return known;
    }
    byte[] classFile = read(className);
    try {
      return classFile == null ? null : add(classFile);
    } catch (IllegalArgumentException | IndexOutOfBoundsException encrypted) {
      return null;
    }
  }

  /** Null if the class cannot be read. */
  public @Nullable List<MethodDeclaration> methods(String className) {
    List<MethodDeclaration> known = methods.get(className);
    if (known != null) {
      return known;
    }
    byte[] classFile = header(className) == null ? null : read(className);
    return classFile == null ? null : addMethods(className, classFile);
  }

  /** A new map of an annotation's default values; empty if its class cannot be read. */
  Map<String, Object> defaults(String annotation) {
    byte[] classFile = read(annotation);
    return classFile == null ? new HashMap<>() : AnnotationDefaults.in(classFile);
  }

  private byte @Nullable [] read(String className) {
    byte[] classFile = className.startsWith("java.") ? null : files.read(className);
    return classFile != null ? classFile : JdkClasses.read(className);
  }
}
