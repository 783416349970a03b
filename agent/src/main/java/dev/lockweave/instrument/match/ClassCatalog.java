package dev.lockweave.instrument.match;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockweave.bytecode.HierarchyWalk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The classes that one class loader sees, each read at most once. It depends on the rules only
 * through the annotations that it looks for, so most reloads need not read the application again.
 */
public final class ClassCatalog {
  private final ClassFileSource files;
  private final Set<String> annotationTypes;
  private final List<byte[]> annotationDescriptors = new ArrayList<>();
  private final Map<String, ClassHeader> headers = new ConcurrentHashMap<>();
  private final Map<String, ClassDeclaration> declarations = new ConcurrentHashMap<>();

  public ClassCatalog(ClassFileSource files, MatchCriteria criteria) {
    this(files, criteria.annotationTypes());
  }

  private ClassCatalog(ClassFileSource files, Set<String> annotationTypes) {
    this.files = files;
    this.annotationTypes = annotationTypes;
    for (String annotation : annotationTypes) {
      annotationDescriptors.add(("L" + annotation.replace('.', '/') + ";").getBytes(UTF_8));
    }
  }

  /** The binary names of all the supertypes of a class, for a caller that has no rules. */
  public static Set<String> supertypesOf(byte[] classFile, ClassFileSource files) {
    ClassCatalog catalog = new ClassCatalog(files, Collections.emptySet());
    List<String> types =
        HierarchyWalk.typeNames(catalog.add(classFile).name, catalog::directSupertypes);
    return new LinkedHashSet<>(types.subList(1, types.size()));
  }

  List<String> directSupertypes(String className) {
    ClassHeader header = header(className);
    return header == null ? Collections.emptyList() : header.supertypes;
  }

  public boolean isReusableFor(MatchCriteria criteria) {
    return annotationTypes.equals(criteria.annotationTypes());
  }

  /** Adds a class as it is being defined, which may differ from the file that its loader has. */
  public ClassHeader add(byte[] classFile) {
    ClassHeader header = new ClassHeader(classFile, annotationDescriptors);
    headers.put(header.name, header);
    return header;
  }

  /** Null if the class cannot be read. */
  public @Nullable ClassHeader header(String className) {
    ClassHeader known = headers.get(className);
    if (known != null) {
      return known;
    }
    byte[] classFile = read(className);
    try {
      ClassHeader header =
          classFile == null ? null : new ClassHeader(classFile, annotationDescriptors);
      // A file system that ignores case may answer with another class.
      if (header == null || !header.name.equals(className)) {
        return null;
      }
      return headers.computeIfAbsent(className, absent -> header);
    } catch (IllegalArgumentException | IndexOutOfBoundsException encrypted) {
      return null;
    }
  }

  /** Null if the class cannot be read. */
  public @Nullable List<MethodDeclaration> methods(String className) {
    ClassDeclaration declaration = declaration(className);
    return declaration == null ? null : declaration.methods;
  }

  /** Null if the class cannot be read. */
  public @Nullable ClassDeclaration declaration(String className) {
    ClassDeclaration known = declarations.get(className);
    if (known != null) {
      return known;
    }
    byte[] classFile = header(className) == null ? null : read(className);
    return classFile == null ? null : addDeclaration(className, classFile);
  }

  ClassDeclaration addDeclaration(String className, byte[] classFile) {
    ClassDeclaration declaration = ClassDeclaration.read(classFile);
    declarations.put(className, declaration);
    return declaration;
  }

  /** A new map of an annotation's default values; empty if its class cannot be read. */
  Map<String, Object> annotationDefaults(String annotation) {
    byte[] classFile = read(annotation);
    return classFile == null ? new HashMap<>() : AnnotationDefaults.in(classFile);
  }

  private byte @Nullable [] read(String className) {
    byte[] classFile = className.startsWith("java.") ? null : files.read(className);
    return classFile != null ? classFile : JdkClasses.read(className);
  }
}
