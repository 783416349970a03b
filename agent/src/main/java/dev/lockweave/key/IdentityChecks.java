package dev.lockweave.key;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keeps identity hashes out of keys: they differ on every node, so such a key excludes nobody. */
public final class IdentityChecks {
  /** What {@code Object.toString()} gives, as when a generated one prints a field that has none. */
  private static final Pattern PRINTED =
      Pattern.compile("(\\.[A-Z][\\w$]*+;?|\\[[BCDFIJSZ])@[0-9a-f]{5,8}(?![\\w.-])");

  private IdentityChecks() {}

  /** The value's own {@code toString()}, unless that shows an identity. */
  public static String ownText(Object value, String source) {
    if (JavaTypes.hasIdentityText(value.getClass())) {
      throw new KeyException(onlyIdentityText(source, value.getClass()));
    }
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

  public static boolean isShownIn(String text, Object value) {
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

  public static void checkReceiver(String method, Object receiver, String source) {
    if (method.equals("toString")) {
      ownText(receiver, source);
    } else if (method.equals("hashCode")) {
      checkHash(receiver, source);
    }
  }

  /** Checks what is handed to the JDK's own ways of printing and hashing any object. */
  public static void checkArguments(
      Class<?> type, String method, @Nullable Object[] values, String source, boolean printsNull) {
    boolean text = type == String.class || type == StringBuilder.class;
    if (!text && type != Objects.class && type != Arrays.class) {
      return;
    }
    boolean hashes = method.equals("hash") || method.equals("hashCode");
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
      boolean opened =
          varargs
              || (prints && value instanceof char[])
              || (type == Arrays.class && value != null && value.getClass().isArray());
      for (Object each :
          value != null && opened ? JavaTypes.elements(value) : Collections.singleton(value)) {
        if (each != null && hashes) {
          checkHash(each, source);
        } else if (each != null && prints) {
          ownText(each, source);
        }
      }
    }
  }

  private static void checkHash(Object value, String source) {
    if (JavaTypes.hasIdentityHash(value.getClass())) {
      throw new KeyException(
          "'"
              + source
              + "' hashes "
              + JavaTypes.describe(value)
              + ", which has only the identity hashCode() and so differs on every node");
    }
    Iterable<?> hashed = Collections.emptyList();
    if (value instanceof Collection) {
      hashed = (Collection<?>) value;
    } else if (value instanceof Map) {
      hashed =
          Arrays.asList(
              ((Map<?, ?>) value).keySet(), new ArrayList<>(((Map<?, ?>) value).values()));
    }
    for (Object each : hashed) {
      if (each != null) {
        checkHash(each, source);
      }
    }
  }
}
