package dev.lockweave.key;

import dev.lockweave.bytecode.Instruction;
import dev.lockweave.host.ReflectiveAccess;
import dev.lockweave.host.ReflectiveCalls;
import dev.lockweave.host.Supertypes;
import java.io.InputStream;
import java.io.Reader;
import java.lang.reflect.Method;
import java.nio.channels.ReadableByteChannel;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Spliterator;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.BaseStream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.FieldInsnNode;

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

  private static final Pattern ITERATING_METHOD =
      Pattern.compile("iterator|spliterator|stream|forEach");

  /** The calls that may stand between a field and the return of {@code iterator()}. */
  private static final Pattern VIEW_METHOD =
      Pattern.compile(".*\\.(iterator|asList|stream|values|keySet|unmodifiable\\w+)");

  private static final ClassValue<Predicate<Object>> REPEATABLE =
      new ClassValue<Predicate<Object>>() {
        @Override
        protected Predicate<Object> computeValue(Class<?> type) {
          boolean inMemory =
              Supertypes.of(type).stream()
                  .anyMatch(each -> IN_MEMORY.matcher(each.getName()).matches());
          if (inMemory || !Iterable.class.isAssignableFrom(type)) {
            return value -> inMemory;
          }
          return delegatesToRepeatable(type);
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

  /** Whether reading the value may leave nothing for the next reader. */
  public static boolean isSingleUse(Object value) {
    return isStream(value) || isIterableOnce(value);
  }

  /**
   * Whether the value is one of the arguments, or is held by one. A stream that an expression has
   * opened for itself is neither.
   */
  @SuppressWarnings("ReferenceEquality") // The application's own equals has no say.
  public static boolean belongsTo(@Nullable Object[] arguments, Object value) {
    AtomicBoolean found = new AtomicBoolean();
    HeldValues.forEach(
        arguments, name -> !found.get(), (name, held) -> found.compareAndSet(false, held == value));
    return found.get();
  }

  /** Whether calling {@code method} on the value could consume it. */
  public static boolean isConsumedBy(Object value, String method) {
    return isStream(value)
        ? value instanceof BaseStream || CONSUMING_METHOD.matcher(method).matches()
        : isIterableOnce(value) && ITERATING_METHOD.matcher(method).matches();
  }

  /** Whether {@code getInputStream} and {@code getReader} give a body that has only one reader. */
  static boolean isServletRequest(Object value) {
    return Supertypes.of(value.getClass()).stream()
        .anyMatch(type -> type.getName().endsWith(".servlet.ServletRequest"));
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
    Method iterator = ReflectiveCalls.method(type, "iterator");
    List<Instruction> code =
        new ObjectCode(type)
            .method("iterator", Type.getMethodDescriptor(iterator))
            .map(method -> method.instructions())
            .orElseGet(ArrayList::new);
    code.removeIf(each -> each.opcode() == Opcodes.CHECKCAST);
    boolean delegates =
        code.size() >= 4
            && code.get(0).opcode() == Opcodes.ALOAD
            && code.get(1).opcode() == Opcodes.GETFIELD
            && code.subList(2, code.size() - 1).stream().allMatch(call -> call.calls(VIEW_METHOD));
    return Members.fields(iterator.getDeclaringClass())
        .filter(
            field -> delegates && field.getName().equals(((FieldInsnNode) code.get(1).node).name))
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

  public static KeyException consumed(Object value, String source) {
    return new KeyException(
        "'"
            + source
            + "' would read "
            + JavaTypes.describe(value)
            + ", which may be readable only once, so the method could find it empty. Use a"
            + " collection, an array or another argument");
  }
}
