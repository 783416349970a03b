package dev.lockweave.instrument.match;

import dev.lockweave.invocation.ArgumentLayout;
import dev.lockweave.rules.MethodPattern;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;

/**
 * The methods of a class that the Kotlin compiler made, related to its functions and properties.
 */
final class KotlinFunctions implements SourceLanguage {
  /** The suffix of the method that fills in default arguments and then calls the function. */
  private static final String DEFAULTS = "$default";

  private static final Pattern PRIMITIVE =
      Pattern.compile("(Boolean|Byte|Char|Short|Int|Long|Float|Double)(Array)?");

  private final String className;
  private final KotlinMetadata metadata;
  private final Map<MethodReader, KotlinMetadata.Member> declared = new LinkedHashMap<>();

  KotlinFunctions(String className, KotlinMetadata metadata, List<MethodReader> methods) {
    this.className = className;
    this.metadata = metadata;
    for (MethodReader method : methods) {
      for (KotlinMetadata.Member member : metadata.members) {
        if (member.jvmName.equals(method.name) && hasParametersOf(member, method)) {
          declared.put(method, member);
        }
      }
    }
  }

  /** A name without the suffix that a value class adds, such as {@code -impl} or a hash. */
  static String unmangled(String jvmName) {
    int hyphen = jvmName.indexOf('-');
    return hyphen < 0 ? jvmName : jvmName.substring(0, hyphen);
  }

  /** A superset of {@link #aliases} that can be told from the name alone. */
  static List<String> possibleAliasesOf(String className) {
    List<String> aliases = new ArrayList<>();
    for (String separator : new String[] {"$", "__", "."}) {
      int end = className.lastIndexOf(separator);
      if (end > 0) {
        aliases.add(className.substring(0, end));
      }
    }
    return aliases;
  }

  @Override
  public List<String> aliases() {
    List<String> aliases = new ArrayList<>();
    int end =
        metadata.isCompanion
            ? className.lastIndexOf('$')
            : metadata.isFile ? className.lastIndexOf('.') : -1;
    if (end > 0) {
      aliases.add(className.substring(0, end));
    }
    if (metadata.facade != null) {
      aliases.add(metadata.facade);
    }
    return aliases;
  }

  @Override
  public @Nullable String companion() {
    return metadata.companion == null ? null : className + "$" + metadata.companion;
  }

  @Override
  public SourceFunction functionOf(MethodReader method) {
    KotlinMetadata.Member member = declared.get(method);
    if (member != null) {
      return describe(method, member);
    }
    SourceFunction plain = SourceFunction.of(method);
    if (method.isSynthetic()) {
      return plain;
    }
    // The body of a lambda or of a local function is named after the function around it.
    return method.name.contains("$lambda")
            || (Modifier.isPrivate(method.access) && method.name.contains("$"))
        ? plain.as(SourceFunction.FunctionKind.GENERATED)
        : plain.forwardingTo(forwardTarget(method));
  }

  private SourceFunction describe(MethodReader method, KotlinMetadata.Member member) {
    int count = member.parameterTypes.size();
    // A value class passes its value, and a context its receivers, before the declared parameters.
    int first = SourceFunction.of(method).layout.count - count;
    if (first < 0) {
      return SourceFunction.of(method);
    }
    ArgumentLayout.Receiver receiver =
        !method.isStatic()
            ? ArgumentLayout.Receiver.THIS
            : first > 0 && !metadata.isFile
                ? ArgumentLayout.Receiver.FIRST_ARGUMENT
                : ArgumentLayout.Receiver.NONE;
    List<String> types = member.parameterTypes;
    boolean isHiddenByFunction =
        member.isAccessor
            && metadata.members.stream()
                .anyMatch(other -> !other.isAccessor && other.name.equals(member.name));
    return new SourceFunction(
        isHiddenByFunction ? method.name : member.name,
        member.isInline
            ? SourceFunction.FunctionKind.INLINE
            : member.isAccessor
                ? SourceFunction.FunctionKind.ACCESSOR
                : SourceFunction.FunctionKind.FUNCTION,
        Arrays.asList(types, types.subList(member.isExtension ? 1 : 0, count)),
        member.parameterNames,
        new ArgumentLayout(method.name, first, count, receiver),
        null);
  }

  /**
   * The function behind a method that the source does not declare: one for {@code @JvmStatic},
   * {@code @JvmOverloads} or {@code @JvmMultifileClass}, or the boxed form of a value class's.
   */
  private @Nullable Handle forwardTarget(MethodReader method) {
    for (Handle call : method.calls) {
      String owner = call.getOwner();
      boolean fillsDefaults = call.getName().equals(method.name + DEFAULTS);
      if (!fillsDefaults && !unmangled(call.getName()).equals(unmangled(method.name))) {
        continue;
      }
      if (owner.equals(companion()) || owner.startsWith(className + "__")) {
        return new Handle(call.getTag(), owner, method.name, call.getDesc(), false);
      }
      for (MethodReader function : declared.keySet()) {
        boolean isCalled =
            fillsDefaults
                ? function.name.equals(method.name) && takesDefaultsFrom(function, call)
                : function.name.equals(call.getName())
                    && function.descriptor.equals(call.getDesc());
        if (isCalled && owner.equals(className)) {
          return new Handle(call.getTag(), owner, function.name, function.descriptor, false);
        }
      }
    }
    return null;
  }

  /** The {@code $default} method takes the receiver, the parameters, bit masks and a marker. */
  private static boolean takesDefaultsFrom(MethodReader function, Handle defaults) {
    List<Type> own = Arrays.asList(Type.getArgumentTypes(function.descriptor));
    List<Type> all = Arrays.asList(Type.getArgumentTypes(defaults.getDesc()));
    int first = function.isStatic() ? 0 : 1;
    int masks = (own.size() + Integer.SIZE - 1) / Integer.SIZE;
    return all.size() == first + own.size() + masks + 1
        && all.subList(first, first + own.size()).equals(own);
  }

  private static boolean hasParametersOf(KotlinMetadata.Member member, MethodReader method) {
    if (member.jvmDescriptor != null) {
      return member.jvmDescriptor.equals(method.descriptor);
    }
    Type[] actual = Type.getArgumentTypes(method.descriptor);
    boolean same = actual.length == member.parameterTypes.size();
    for (int i = 0; same && i < actual.length; i++) {
      same = isUsualJvmType(actual[i], member.parameterTypes.get(i));
    }
    return same;
  }

  /** The metadata gives no descriptor where each Kotlin class has become its usual JVM type. */
  private static boolean isUsualJvmType(Type type, String kotlinClass) {
    String jvmClass = MethodPattern.dotted(type.getClassName());
    if (!kotlinClass.startsWith("kotlin.")) {
      return jvmClass.equals(MethodPattern.dotted(kotlinClass));
    }
    String name = simpleName(kotlinClass);
    if (PRIMITIVE.matcher(name).matches()) {
      return jvmClass.equals(name.replace("Array", "[]").toLowerCase(Locale.ROOT));
    }
    String usual =
        name.replaceFirst("^Any$", "Object")
            .replaceFirst("^Nothing$", "Void")
            .replaceFirst("^Mutable", "")
            .replaceFirst("^KFunction\\d+$", "KFunction");
    return (jvmClass.startsWith("java.") || jvmClass.startsWith("kotlin."))
        && (simpleName(jvmClass).equals(usual) || simpleName(jvmClass).equals(name));
  }

  private static String simpleName(String className) {
    return className.substring(MethodPattern.dotted(className).lastIndexOf('.') + 1);
  }
}
