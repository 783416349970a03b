package dev.lockweave.instrument.match;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockweave.bytecode.ClassFiles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Type;

/**
 * What a class's constant pool says about it. That is enough to rule out nearly every class without
 * reading its methods.
 */
public final class ClassHeader {
  private static final int UTF8_TAG = 1;
  private static final int INVOKE_DYNAMIC_TAG = 18;
  private static final byte[] KOTLIN_METADATA = KotlinMetadata.ANNOTATION.getBytes(UTF_8);
  private static final byte[] LAMBDA_FACTORY = LambdaCallSite.FACTORY.getBytes(UTF_8);
  private static final byte[] ALTERNATE_FACTORY = "altMetafactory".getBytes(UTF_8);
  private static final byte[] SCALA_ATTRIBUTE = "ScalaInlineInfo".getBytes(UTF_8);

  public final String name;
  public final @Nullable String superName;

  /** The superclass, then the interfaces. */
  public final List<String> supertypes = new ArrayList<>(2);

  /** Whether it mentions an annotation that selects methods. */
  final boolean hasRuleAnnotation;

  /** The interfaces that its lambdas may implement. */
  final List<String> lambdaInterfaces;

  /** The classes from whose inline functions it has code. */
  final List<String> inlinedClasses;

  private final boolean isKotlin;

  ClassHeader(byte[] classFile, List<byte[]> annotationDescriptors) {
    ClassReader reader = ClassFiles.reader(classFile);
    this.name = reader.getClassName().replace('/', '.');
    this.superName = reader.getSuperName() == null ? null : interned(reader.getSuperName());
    if (superName != null) {
      supertypes.add(superName);
    }
    for (String implemented : reader.getInterfaces()) {
      supertypes.add(interned(implemented));
    }
    List<byte[]> wanted = new ArrayList<>(annotationDescriptors);
    Collections.addAll(wanted, KOTLIN_METADATA, LAMBDA_FACTORY, ALTERNATE_FACTORY, SCALA_ATTRIBUTE);
    List<byte[]> found = textsAmong(wanted.toArray(new byte[0][]), reader, classFile);
    this.hasRuleAnnotation = !Collections.disjoint(found, annotationDescriptors);
    this.isKotlin = found.contains(KOTLIN_METADATA);
    this.inlinedClasses = isKotlin ? InlinedClasses.in(reader) : Collections.emptyList();
    Set<String> interfaces = new LinkedHashSet<>();
    if (found.contains(ALTERNATE_FACTORY) && !found.contains(SCALA_ATTRIBUTE)) {
      // The other interfaces of an intersection type are not in the call site's constant. Scala
      // uses this factory for every lambda, but has no such types.
      ClassDeclaration.read(classFile)
          .lambdas
          .forEach(lambda -> interfaces.addAll(lambda.site.interfaces));
    } else if (found.contains(LAMBDA_FACTORY)) {
      addDynamicCallResults(reader, classFile, interfaces);
    }
    this.lambdaInterfaces =
        interfaces.isEmpty() ? Collections.emptyList() : new ArrayList<>(interfaces);
  }

  /** A superset of {@link SourceLanguage#aliases}. */
  List<String> possibleAliases() {
    return isKotlin ? KotlinFunctions.possibleAliasesOf(name) : ScalaMethods.aliasesOf(name);
  }

  private static String interned(String internalName) {
    return internalName.replace('/', '.').intern();
  }

  /** Returns the very arrays that were given, so that they can be compared by identity. */
  private static List<byte[]> textsAmong(byte[][] texts, ClassReader reader, byte[] classFile) {
    List<byte[]> found = new ArrayList<>(0);
    for (int item = 1; item < reader.getItemCount(); item++) {
      int at = reader.getItem(item);
      if (at > 0 && classFile[at - 1] == UTF8_TAG) {
        int length = reader.readUnsignedShort(at);
        for (byte[] text : texts) {
          if (text.length == length
              && text[0] == classFile[at + 2]
              && Arrays.equals(text, Arrays.copyOfRange(classFile, at + 2, at + 2 + length))) {
            found.add(text);
          }
        }
      }
    }
    return found;
  }

  private static void addDynamicCallResults(
      ClassReader reader, byte[] classFile, Set<String> types) {
    char[] buffer = new char[reader.getMaxStringLength()];
    for (int item = 1; item < reader.getItemCount(); item++) {
      int at = reader.getItem(item);
      if (at > 0 && classFile[at - 1] == INVOKE_DYNAMIC_TAG) {
        int nameAndType = reader.getItem(reader.readUnsignedShort(at + 2));
        Type result = Type.getReturnType(reader.readUTF8(nameAndType + 2, buffer));
        if (result.getSort() == Type.OBJECT) {
          types.add(interned(result.getInternalName()));
        }
      }
    }
  }
}
