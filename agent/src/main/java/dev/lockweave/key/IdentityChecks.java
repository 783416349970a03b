package dev.lockweave.key;

import static dev.lockweave.key.HashCodeInputs.HASH_CODE;

import dev.lockweave.key.HashCodeInputs.HashedPart;
import dev.lockweave.key.HashCodeInputs.IdentityUse;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps identity hashes out of keys: they differ on every node, so such a key excludes nobody. */
public final class IdentityChecks {
  /** What {@code Object.toString()} gives, as when a generated one prints a field that has none. */
  private static final Pattern PRINTED =
      Pattern.compile("(\\.\\$?[A-Z][\\w$]*+(/\\w++)*+;?|\\[[BCDFIJSZ])@[0-9a-f]{5,8}(?![\\w.-])");

  private IdentityChecks() {}

  /** The value's own {@code toString()}, unless that would differ between nodes. */
  public static String ownText(Object value, String source) {
    if (JavaTypes.hasIdentityText(value.getClass())) {
      throw new KeyException(onlyIdentityText(source, value.getClass()));
    }
    checkPrintedParts(value, source, new SizeLimit(source), 0);
    String text = value.toString();
    if (text == null || isShownIn(text, value)) {
      throw new KeyException(
          "the toString() of '"
              + source
              + "', "
              + JavaTypes.describe(value)
              + ", shows "
              + (text == null ? "nothing" : "an identity hash, which differs on every node")
              + ". Use one of its properties");
    }
    return text;
  }

  /** Walks what the JDK's own {@code toString()} methods will print, before they do. */
  private static void checkPrintedParts(Object value, String source, SizeLimit limit, int depth) {
    limit.countValue(depth);
    if (value instanceof CharSequence && depth > 0) {
      limit.countCharacters(((CharSequence) value).length());
    }
    checkOrder(value, source);
    List<@Nullable Object> components = new ArrayList<>();
    KeyText.printedComponents(value.getClass())
        .forEach(field -> components.add(Members.read(field, value)));
    for (Object part : JavaTypes.isJdk(value.getClass()) ? partsOf(value) : components) {
      if (part != null) {
        checkPrintedParts(part, source, limit, depth + 1);
      }
    }
  }

  /** Throws for a set or a map whose order of iteration differs between nodes. */
  public static void checkOrder(Object value, String source) {
    Collection<?> keys =
        value instanceof Map
            ? ((Map<?, ?>) value).keySet()
            : value instanceof Set ? (Set<?>) value : Collections.emptySet();
    if (keys.size() < 2) {
      return;
    }
    // Set.of and Map.of shuffle their elements anew in each JVM.
    boolean random =
        value instanceof IdentityHashMap
            || value.getClass().getName().startsWith("java.util.ImmutableCollections");
    boolean byHash =
        (value instanceof HashMap && !(value instanceof LinkedHashMap))
            || (value instanceof HashSet && !(value instanceof LinkedHashSet))
            || value instanceof ConcurrentHashMap
            || value instanceof Hashtable;
    if (random || (byHash && identityHashed(keys, source) != null)) {
      throw new KeyException(
          "'"
              + source
              + "' prints "
              + JavaTypes.describe(value)
              + ", whose order differs on every node");
    }
  }

  static boolean isShownIn(String text, Object value) {
    return text.indexOf('@') >= 0
        && !(value instanceof CharSequence)
        && (text.contains('@' + Integer.toHexString(System.identityHashCode(value)))
            || PRINTED.matcher(text).find());
  }

  /** A script can join any object into its text, so the text itself is searched. */
  public static void checkScriptText(String text) {
    if (text.indexOf('@') >= 0 && PRINTED.matcher(text).find()) {
      throw new KeyException("its result shows an identity hash, which differs on every node");
    }
  }

  public static String onlyIdentityText(String source, Class<?> type) {
    return "'"
        + source
        + "' gives a "
        + type.getTypeName()
        + ", which has only the identity toString() and so differs on every node. Use one of its"
        + " properties";
  }

  public static String identityHash(String source, Class<?> type) {
    return "'"
        + source
        + "' hashes a "
        + type.getTypeName()
        + ", which has only the identity hashCode() and so differs on every node. Use the value"
        + " itself, or its properties";
  }

  /** Checks the object on which a method without parameters is called. */
  public static void checkReceiver(String method, Object receiver, String source) {
    if (method.equals("toString")) {
      ownText(receiver, source);
    } else if (method.equals("hashCode")) {
      checkHash(receiver, source);
    }
  }

  /** Whether this is a method of the JDK's that exposes an object's identity. */
  public static boolean givesIdentity(Class<?> type, String method) {
    return (type == System.class && method.equals("identityHashCode"))
        || (type == Objects.class && method.equals("toIdentityString"));
  }

  /** Whether this is a method of the JDK's that hashes its arguments. */
  public static boolean hashesArguments(Class<?> type, String method) {
    return (type == Objects.class || type == Arrays.class)
        && method.matches("hash|hashCode|deepHashCode");
  }

  /**
   * Checks what is passed to the JDK's own ways of printing and hashing any object.
   *
   * @param printsNull whether a null may become the text "null"
   */
  public static void checkArguments(
      Class<?> type, String method, @Nullable Object[] values, String source, boolean printsNull) {
    boolean text =
        type == String.class || type == StringBuilder.class || type == StringBuffer.class;
    if (!text && type != Objects.class && type != Arrays.class) {
      return;
    }
    boolean hashes = hashesArguments(type, method);
    boolean prints =
        method.equals("valueOf")
            || method.startsWith("format")
            || method.equals("append")
            || method.equals("toString");
    for (Object value : values) {
      if (value == null && prints && text && !printsNull) {
        throw new KeyException("'" + source + "' is given a null");
      }
      boolean varargs =
          value instanceof Object[] && (method.equals("hash") || method.startsWith("format"));
      boolean byElements =
          varargs
              || (prints && value instanceof char[])
              || (type == Arrays.class && value != null && value.getClass().isArray());
      for (Object each :
          value != null && byElements ? JavaTypes.elements(value) : Collections.singleton(value)) {
        if (each != null && hashes) {
          checkHash(method.equals("deepHashCode") ? deepElements(each) : each, source);
        } else if (each != null && prints) {
          ownText(each, source);
        }
      }
    }
  }

  private static void checkHash(Object value, String source) {
    Class<?> culprit = identityHashed(value, source);
    if (culprit != null) {
      throw new KeyException(identityHash(source, culprit));
    }
  }

  /** The class of an object whose identity goes into the value's hash code; null if none does. */
  private static @Nullable Class<?> identityHashed(Object value, String source) {
    return identityHashed(value, HASH_CODE, new SizeLimit(source), 0);
  }

  private static @Nullable Class<?> identityHashed(
      Object value, String method, SizeLimit limit, int depth) {
    limit.countValue(depth);
    if (method.equals(HashCodeInputs.TO_STRING)) {
      return hasSameTextEverywhere(value) ? null : value.getClass();
    }
    HashCodeInputs inputs = HashCodeInputs.ofObject(value, method);
    if (inputs.usesIdentityFor(value)) {
      return value.getClass();
    }
    Class<?> culprit =
        method.equals(HASH_CODE) ? firstIdentityHashed(partsOf(value), method, limit, depth) : null;
    for (int i = 0; culprit == null && i < inputs.parts.size(); i++) {
      HashedPart part = inputs.parts.get(i);
      List<Object> values =
          part.path
              .valuesIn(value)
              .filter(each -> part.exceptTypes.stream().noneMatch(type -> type.isInstance(each)))
              .map(each -> part.opensArrays ? deepElements(each) : each)
              .collect(Collectors.toList());
      culprit = firstIdentityHashed(values, part.method, limit, depth);
    }
    return culprit;
  }

  private static boolean hasSameTextEverywhere(Object value) {
    try {
      ownText(value, "the hashed text");
      return true;
    } catch (KeyException differs) {
      return false;
    }
  }

  private static @Nullable Class<?> firstIdentityHashed(
      Collection<?> parts, String method, SizeLimit limit, int depth) {
    for (Object part : parts) {
      Class<?> culprit = part == null ? null : identityHashed(part, method, limit, depth + 1);
      if (culprit != null) {
        return culprit;
      }
    }
    return null;
  }

  /** As {@link #identityHashed}, from a declared type. It finds only what is certain. */
  public static @Nullable Class<?> identityHashedIn(Type type) {
    return identityHashedIn(type, HASH_CODE, new HashSet<>());
  }

  private static @Nullable Class<?> identityHashedIn(Type type, String method, Set<List<?>> seen) {
    Class<?> raw = JavaTypes.raw(type);
    if (raw == Object.class || !seen.add(Arrays.asList(type, method))) {
      return null;
    }
    boolean concrete = raw.isArray() || raw.isEnum() || !Modifier.isAbstract(raw.getModifiers());
    HashCodeInputs inputs = HashCodeInputs.ofClass(raw, method);
    if (concrete && inputs.identityUse == IdentityUse.ALWAYS) {
      return raw;
    }
    List<@Nullable Class<?>> culprits = new ArrayList<>();
    if (type instanceof ParameterizedType && JavaTypes.isJdk(raw)) {
      for (Type content : ((ParameterizedType) type).getActualTypeArguments()) {
        culprits.add(identityHashedIn(content, method, seen));
      }
    }
    for (HashedPart part : inputs.parts) {
      Type declared = part.path.declaredType(type);
      while (part.opensArrays && JavaTypes.raw(declared).isArray()) {
        declared = JavaTypes.element(declared);
      }
      if (part.exceptTypes.isEmpty()) {
        culprits.add(identityHashedIn(declared, part.method, seen));
      }
    }
    return culprits.stream().filter(Objects::nonNull).findFirst().orElse(null);
  }

  /** What a container of the JDK's prints and hashes. */
  private static Collection<?> partsOf(Object value) {
    if (value instanceof Collection) {
      return (Collection<?>) value;
    } else if (value instanceof Map) {
      return ((Map<?, ?>) value).entrySet();
    } else if (value instanceof Map.Entry) {
      return Arrays.asList(
          ((Map.Entry<?, ?>) value).getKey(), ((Map.Entry<?, ?>) value).getValue());
    }
    return value instanceof Optional
        ? Collections.singleton(JavaTypes.unwrap(value))
        : Collections.emptyList();
  }

  /** An array as nested lists, which are hashed by their elements; any other value as it is. */
  private static Object deepElements(@Nullable Object value) {
    if (value instanceof Object[]) {
      return Arrays.stream((Object[]) value)
          .map(IdentityChecks::deepElements)
          .collect(Collectors.toList());
    }
    return value == null || value.getClass().isArray() ? Collections.emptyList() : value;
  }
}
