package dev.lockweave.instrument.match;

import dev.lockweave.bytecode.ClassFiles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.Attribute;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** The methods and lambdas of one class file, and the names that its source code gives them. */
public final class ClassDeclaration {
  /** Without the constructors and the class initializer. */
  public final List<MethodDeclaration> methods = new ArrayList<>();

  public final List<LambdaExpression> lambdas;

  /** By a method's id, the method into which AspectJ has moved its body. */
  public final Map<String, MethodDeclaration> movedBodies;

  /** The ids of the methods that have the agent's advice already. */
  public final Set<String> wovenMethods = new HashSet<>(0);

  final SourceLanguage language;

  private ClassDeclaration(List<MethodReader> readers, SourceLanguage language) {
    this.language = language;
    Map<MethodReader, MethodDeclaration> declarations = new LinkedHashMap<>();
    for (MethodReader reader : readers) {
      MethodDeclaration method = new MethodDeclaration(reader, language.functionOf(reader));
      declarations.put(reader, method);
      if (!method.isInitializer()) {
        methods.add(method);
      }
      if (reader.isWoven()) {
        wovenMethods.add(method.id);
      }
    }
    this.lambdas = LambdaExpressions.in(declarations);
    this.movedBodies = AspectJBodies.in(declarations);
  }

  public static ClassDeclaration read(byte[] classFile) {
    ClassReader reader = ClassFiles.reader(classFile);
    MemberCollector members = new MemberCollector(reader.getClassName().replace('/', '.'));
    reader.accept(members, ClassReader.SKIP_FRAMES);
    return new ClassDeclaration(members.methods, members.language());
  }

  private static final class MemberCollector extends ClassVisitor {
    final List<MethodReader> methods = new ArrayList<>();
    private final String className;
    private final Map<String, Object> kotlinMetadata = new HashMap<>();
    private boolean isScala;

    MemberCollector(String className) {
      super(Opcodes.ASM9);
      this.className = className;
    }

    @Override
    public @Nullable AnnotationVisitor visitAnnotation(String type, boolean visible) {
      return type.equals(KotlinMetadata.ANNOTATION)
          ? new AnnotationValues(kotlinMetadata::put)
          : null;
    }

    @Override
    public void visitAttribute(Attribute attribute) {
      isScala |= attribute.type.startsWith("Scala");
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String generics, String[] exceptions) {
      MethodReader method = new MethodReader(className, access, name, descriptor);
      methods.add(method);
      return method;
    }

    SourceLanguage language() {
      KotlinMetadata metadata = KotlinMetadata.parse(kotlinMetadata);
      if (metadata != null) {
        return new KotlinFunctions(className, metadata, methods);
      }
      return isScala ? new ScalaMethods(className) : new JavaAndGroovyMethods();
    }
  }
}
