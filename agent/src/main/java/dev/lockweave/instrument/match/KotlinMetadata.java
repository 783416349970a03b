package dev.lockweave.instrument.match;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/**
 * The functions and properties that a class's {@code kotlin.Metadata} annotation describes. The
 * library that reads it needs Kotlin's runtime, and the two would add almost 3 MB to the agent. The
 * field numbers are those of the compiler's {@code metadata.proto} and {@code jvm_metadata.proto}.
 */
final class KotlinMetadata {
  static final String ANNOTATION = "Lkotlin/Metadata;";

  // The values of the annotation's attribute "k".
  private static final int CLASS = 1;
  private static final int FILE = 2;
  private static final int MULTI_FILE_PART = 5;

  // Fields of Class and Package.
  private static final int CLASS_FLAGS = 1;
  private static final int CLASS_COMPANION = 4;
  private static final int CLASS_FUNCTIONS = 9;
  private static final int CLASS_PROPERTIES = 10;
  private static final int FILE_FUNCTIONS = 3;
  private static final int FILE_PROPERTIES = 4;

  // Fields of Function, Property, ValueParameter and Type.
  private static final int NAME = 2;
  private static final int TYPE = 3;
  private static final int RECEIVER_TYPE = 5;
  private static final int PARAMETERS = 6;
  private static final int GETTER_FLAGS = 7;
  private static final int SETTER_FLAGS = 8;
  private static final int FUNCTION_FLAGS = 9;
  private static final int JVM_SIGNATURE = 100;
  private static final int TYPE_CLASS_NAME = 6;

  // Fields of JvmMethodSignature and JvmPropertySignature.
  private static final int JVM_NAME = 1;
  private static final int JVM_DESCRIPTOR = 2;
  private static final int JVM_GETTER = 3;
  private static final int JVM_SETTER = 4;

  // Fields of StringTableTypes and its Record.
  private static final int RECORDS = 1;
  private static final int RECORD_RANGE = 1;
  private static final int RECORD_PREDEFINED = 2;
  private static final int RECORD_OPERATION = 3;
  private static final int DESCRIPTOR_TO_CLASS_NAME = 2;

  private static final int CLASS_KIND_MASK = 7 << 6;
  private static final int COMPANION_OBJECT = 6 << 6;
  private static final int INLINE_FUNCTION = 1 << 10;
  private static final int INLINE_ACCESSOR = 1 << 8;

  /** The classes that the string table gives by number. */
  private static final String[] PREDEFINED =
      ("Any Nothing Unit Throwable Number Byte Double Float Int Long Short Boolean Char"
              + " CharSequence String Comparable Enum Array ByteArray DoubleArray FloatArray"
              + " IntArray LongArray ShortArray BooleanArray CharArray Cloneable Annotation"
              + " collections.Iterable collections.MutableIterable collections.Collection"
              + " collections.MutableCollection collections.List collections.MutableList"
              + " collections.Set collections.MutableSet collections.Map collections.MutableMap"
              + " collections.Map.Entry collections.MutableMap.MutableEntry collections.Iterator"
              + " collections.MutableIterator collections.ListIterator"
              + " collections.MutableListIterator")
          .split(" ", -1);

  /** A function, or one accessor of a property. */
  static final class Member {
    final String name;
    final String jvmName;

    /** Null where it follows from the parameter types. */
    final @Nullable String jvmDescriptor;

    final boolean isAccessor;
    final boolean isInline;
    final boolean isExtension;

    /** Both begin with the receiver of an extension. */
    final List<String> parameterNames = new ArrayList<>();

    final List<String> parameterTypes = new ArrayList<>();

    private Member(
        String name,
        String jvmName,
        @Nullable String jvmDescriptor,
        boolean isAccessor,
        boolean isInline,
        boolean isExtension) {
      this.name = name;
      this.jvmName = jvmName;
      this.jvmDescriptor = jvmDescriptor;
      this.isAccessor = isAccessor;
      this.isInline = isInline;
      this.isExtension = isExtension;
    }

    private void addParameter(String parameterName, String type) {
      parameterNames.add(parameterName);
      parameterTypes.add(type);
    }
  }

  final List<Member> members = new ArrayList<>();
  final boolean isCompanion;

  /** Whether it has the top-level functions of a file. */
  final boolean isFile;

  /** The simple name of its companion object. */
  final @Nullable String companion;

  /** The class through which a file of a {@code @JvmMultifileClass} is called. */
  final @Nullable String facade;

  private final List<String> strings = new ArrayList<>();

  private KotlinMetadata(Map<String, Object> attributes) {
    int kind = (Integer) attributes.getOrDefault("k", CLASS);
    isFile = kind == FILE || kind == MULTI_FILE_PART;
    facade =
        kind == MULTI_FILE_PART ? String.valueOf(attributes.get("xs")).replace('/', '.') : null;
    ByteBuffer data = ByteBuffer.allocate(0);
    if (isFile || kind == CLASS) {
      // Each character is one byte, after a first one that marks this encoding.
      String text = String.join("", texts(attributes.get("d1"))).substring(1);
      data = ByteBuffer.wrap(text.getBytes(ISO_8859_1));
      readStrings(ProtobufMessage.delimited(data), texts(attributes.get("d2")));
    }
    ProtobufMessage root = new ProtobufMessage(data);
    isCompanion = !isFile && (root.number(CLASS_FLAGS, 0) & CLASS_KIND_MASK) == COMPANION_OBJECT;
    companion = isFile ? null : string(root, CLASS_COMPANION);
    root.messages(isFile ? FILE_FUNCTIONS : CLASS_FUNCTIONS).forEach(this::addFunction);
    root.messages(isFile ? FILE_PROPERTIES : CLASS_PROPERTIES).forEach(this::addProperty);
  }

  /** Null if there are no attributes, or an obfuscator has left them unreadable. */
  static @Nullable KotlinMetadata parse(Map<String, Object> attributes) {
    try {
      return attributes.isEmpty() ? null : new KotlinMetadata(attributes);
    } catch (RuntimeException malformed) {
      return null;
    }
  }

  private void readStrings(ProtobufMessage table, List<String> texts) {
    strings.addAll(texts);
    int index = 0;
    for (ProtobufMessage record : table.messages(RECORDS)) {
      for (int end = index + record.number(RECORD_RANGE, 1); index < end; index++) {
        String text = strings.get(index);
        if (record.has(RECORD_PREDEFINED)) {
          strings.set(index, "kotlin." + PREDEFINED[record.number(RECORD_PREDEFINED, 0)]);
        } else if (record.number(RECORD_OPERATION, 0) == DESCRIPTOR_TO_CLASS_NAME) {
          strings.set(index, Type.getType(text).getClassName());
        }
      }
    }
  }

  private void addFunction(ProtobufMessage function) {
    boolean isInline = (function.number(FUNCTION_FLAGS, 0) & INLINE_FUNCTION) != 0;
    Member member = add(function, function.message(JVM_SIGNATURE), false, isInline);
    for (ProtobufMessage parameter : function.messages(PARAMETERS)) {
      member.addParameter(name(parameter), className(parameter.message(TYPE)));
    }
  }

  private void addProperty(ProtobufMessage property) {
    ProtobufMessage accessors = property.message(JVM_SIGNATURE);
    if (accessors.has(JVM_GETTER)) {
      add(property, accessors.message(JVM_GETTER), true, isInline(property, GETTER_FLAGS));
    }
    if (accessors.has(JVM_SETTER)) {
      String parameter = property.has(PARAMETERS) ? name(property.message(PARAMETERS)) : "value";
      add(property, accessors.message(JVM_SETTER), true, isInline(property, SETTER_FLAGS))
          .addParameter(parameter, className(property.message(TYPE)));
    }
  }

  private static boolean isInline(ProtobufMessage property, int accessorFlags) {
    return (property.number(accessorFlags, 0) & INLINE_ACCESSOR) != 0;
  }

  private Member add(
      ProtobufMessage declared, ProtobufMessage signature, boolean isAccessor, boolean isInline) {
    String name = name(declared);
    String jvmName = string(signature, JVM_NAME);
    Member member =
        new Member(
            name,
            jvmName == null ? name : jvmName,
            string(signature, JVM_DESCRIPTOR),
            isAccessor,
            isInline,
            declared.has(RECEIVER_TYPE));
    if (member.isExtension) {
      member.addParameter("$this$" + name, className(declared.message(RECEIVER_TYPE)));
    }
    members.add(member);
    return member;
  }

  private String name(ProtobufMessage declared) {
    return Objects.requireNonNull(string(declared, NAME));
  }

  /** A type parameter has no class, and counts as {@code Any}. */
  private String className(ProtobufMessage type) {
    String name = string(type, TYPE_CLASS_NAME);
    return name == null ? "kotlin.Any" : name.replace('/', '.');
  }

  private @Nullable String string(ProtobufMessage message, int field) {
    return message.has(field) ? strings.get(message.number(field, 0)) : null;
  }

  private static List<String> texts(@Nullable Object array) {
    List<String> texts = new ArrayList<>();
    if (array != null) {
      ((List<?>) array).forEach(text -> texts.add((String) text));
    }
    return texts;
  }
}
