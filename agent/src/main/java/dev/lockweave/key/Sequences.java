package dev.lockweave.key;

import dev.lockweave.host.ReflectiveAccess;
import dev.lockweave.host.Supertypes;
import java.io.InputStream;
import java.io.Reader;
import java.nio.channels.ReadableByteChannel;
import java.util.Collection;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Spliterator;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.BaseStream;
import org.objectweb.asm.Opcodes;

/** Keeps a key from consuming an argument, which would leave nothing for the method's body. */
public final class Sequences {
  /** Library types that are no {@code Collection}, but hold their elements in memory. */
  private static final Pattern IN_MEMORY =
      Pattern.compile(
          "com\\.fasterxml\\.jackson\\.databind\\.JsonNode|tools\\.jackson\\.databind\\.JsonNode"
              + "|org\\.springframework\\.data\\.domain\\.(Slice|Window)|io\\.vertx\\.core\\.json\\.JsonArray"
              + "|io\\.vavr\\.collection\\.(Seq|Set)|org\\.eclipse\\.collections\\.api\\.collection\\.ImmutableCollection");

  private static final Pattern CONSUMING_METHOD =
      Pattern.compile(
          "(next|read|skip|forEach|previous|remove|transferTo|lines|try|close|asIterator).*");

  private static final ClassValue<Predicate<Object>> REPEATABLE =
      new ClassValue<Predicate<Object>>() {
        @Override
        protected Predicate<Object> computeValue(Class<?> type) {
          boolean inMemory =
              Supertypes.of(type).stream()
                  .anyMatch(each -> IN_MEMORY.matcher(each.getName()).matches());
          return inMemory ? value -> true : delegatesToRepeatable(type);
        }
      };

  private Sequences() {}

  /** The elements of an array or an {@code Iterable}, if reading them leaves them in place. */
  public static Iterable<?> elementsOf(Object sequence, String source) {
    if (!isRepeatable(sequence)) {
      throw consumed(sequence, source);
    }
    return JavaTypes.elements(sequence);
  }

  /** Throws if calling {@code method} on an argument could consume it. */
  public static void checkReceiver(Object argument, String method, String source) {
    boolean consumes =
        isStream(argument)
            ? argument instanceof BaseStream || CONSUMING_METHOD.matcher(method).matches()
            : isIterableOnce(argument) && method.matches("iterator|spliterator|stream");
    if (consumes) {
      throw consumed(argument, source);
    }
  }

  /**
   * Throws if an argument that is passed to a method is only good for being read. A subclass of the
   * application's is let through, since the method may want one of its properties.
   */
  public static void checkPassed(Object argument, String source) {
    Class<?> type = argument.getClass();
    if ((isStream(argument) || isIterableOnce(argument))
        && (JavaTypes.isJdk(type) || type.isSynthetic() || type.isAnonymousClass())) {
      throw consumed(argument, source);
    }
  }

  private static boolean isStream(Object value) {
    return value instanceof Iterator
        || value instanceof Enumeration
        || value instanceof Spliterator
        || value instanceof BaseStream
        || value instanceof InputStream
        || value instanceof Reader
        || value instanceof ReadableByteChannel;
  }

  private static boolean isIterableOnce(Object value) {
    return value instanceof Iterable
        && JavaTypes.isSequence(value.getClass())
        && !isRepeatable(value);
  }

  private static boolean isRepeatable(Object value) {
    return value instanceof Collection
        || value.getClass().isArray()
        || REPEATABLE.get(value.getClass()).test(value);
  }

  /**
   * An {@code Iterable} cannot be asked whether it can be read twice. It can if its {@code
   * iterator()} does nothing but return that of a collection in one of its fields.
   */
  private static Predicate<Object> delegatesToRepeatable(Class<?> type) {
    Class<?> owner = JavaTypes.declarerOf(type, "iterator");
    List<SimpleInstruction> code = SimpleInstruction.listOf(owner, "iterator");
    boolean delegates =
        code.size() >= 4
            && code.get(0).isLoadOfThis()
            && code.get(1).opcode == Opcodes.GETFIELD
            && code.subList(2, code.size() - 1).stream()
                .allMatch(
                    call ->
                        call.isCall()
                            && call.name.matches(
                                "iterator|asList|stream|values|keySet|unmodifiable\\w+"));
    return Members.fields(owner)
        .filter(field -> delegates && field.getName().equals(code.get(1).name))
        .findFirst()
        .map(ReflectiveAccess::to)
        .<Predicate<Object>>map(
            field ->
                value -> {
                  Object held = Members.read(field, value);
                  return held instanceof Map || (held != null && isRepeatable(held));
                })
        .orElse(value -> false);
  }

  /** What {@code check} says of an {@code Iterable} that is not declared to be a collection. */
  public static String mayBeConsumed(String source) {
    return "'"
        + source
        + "' is declared as an Iterable. A call fails unless the actual one is a collection, or wraps one";
  }

  private static KeyException consumed(Object value, String source) {
    return new KeyException(
        "'"
            + source
            + "' would read "
            + JavaTypes.describe(value)
            + ", which may be readable only once, so the method could find it empty. Use a"
            + " collection, an array or another argument");
  }
}
