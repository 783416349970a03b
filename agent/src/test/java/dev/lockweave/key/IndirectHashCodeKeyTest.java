package dev.lockweave.key;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.lockweave.expression.TestCall;
import dev.lockweave.key.Model.Status;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.apache.commons.lang3.builder.HashCodeBuilder;
import org.junit.jupiter.api.Test;

/** A {@code hashCode()} that reaches its values through text, reflection or an interface. */
@SuppressWarnings("checkstyle:EqualsHashCode") // Only the hashCode() methods are under test.
class IndirectHashCodeKeyTest {
  record Joined(long id, Object value) {
    @Override
    public int hashCode() {
      return (id + ":" + value).toLowerCase().hashCode();
    }
  }

  record Built(Object value) {
    private String text() {
      return new StringBuilder("a").append(value).toString();
    }

    @Override
    public int hashCode() {
      return Objects.hash(1, text());
    }
  }

  record Formatted(Object value) {
    @Override
    public int hashCode() {
      return Arrays.hashCode(String.format("%s", value).getBytes(StandardCharsets.UTF_8));
    }
  }

  @Test
  void joinedTextIsJudgedByTheTextOfItsParts() {
    List<Function<Object, Object>> shapes =
        List.of(value -> new Joined(1, value), Built::new, Formatted::new);
    for (Function<Object, Object> shape : shapes) {
      assertIsKey(shape.apply(Status.OPEN));
      assertIsKey(shape.apply("ann@Example@123456"));
      assertIsRefused(shape.apply(new Object()));
      assertIsRefused(shape.apply(new byte[1]));
      assertIsRefused(shape.apply(Set.of("a", "b")));
    }
  }

  record EveryField(Object value) {
    @Override
    public int hashCode() {
      int hash = 0;
      for (Field field : getClass().getDeclaredFields()) {
        hash += Objects.hashCode(read(field, this));
      }
      return hash;
    }

    private static Object read(Field field, Object bean) {
      try {
        return field.get(bean);
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  record NamedField(Object value, Status other) {
    @Override
    public int hashCode() {
      try {
        return getClass().getDeclaredField("value").get(this).hashCode();
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  record ByCommons(Object value, Status other) {
    @Override
    public int hashCode() {
      return HashCodeBuilder.reflectionHashCode(this, "other");
    }
  }

  record Box(Object value) {}

  record PartByCommons(Box part, Status other) {
    @Override
    public int hashCode() {
      return HashCodeBuilder.reflectionHashCode(17, 37, part);
    }
  }

  record ByCommonsBuilder(Object value, Status other) {
    @Override
    public int hashCode() {
      return new HashCodeBuilder().append(1L).append(value).toHashCode();
    }
  }

  @Test
  void reflectionIsJudgedByTheFieldsThatItReads() {
    List<Function<Object, Object>> shapes =
        List.of(
            EveryField::new,
            value -> new NamedField(value, Status.PAID),
            value -> new ByCommons(value, Status.PAID),
            value -> new PartByCommons(new Box(value), Status.PAID),
            value -> new ByCommonsBuilder(value, Status.PAID));
    for (Function<Object, Object> shape : shapes) {
      assertIsKey(shape.apply("text"));
      assertIsRefused(shape.apply(Status.OPEN));
    }
  }

  interface Hasher {
    int hash(Object value);
  }

  static final class Direct implements Hasher {
    @Override
    public int hash(Object value) {
      return value.hashCode();
    }
  }

  static final class ByName implements Hasher {
    @Override
    public int hash(Object value) {
      return value.toString().hashCode();
    }
  }

  record Delegating(Hasher next) implements Hasher {
    @Override
    public int hash(Object value) {
      return 31 * next.hash(value);
    }
  }

  record Chosen(Hasher hasher, Object value) {
    @Override
    public int hashCode() {
      return hasher.hash(value);
    }
  }

  @Test
  void anInterfaceIsJudgedByTheImplementationThatTheObjectHas() {
    assertIsKey(new Chosen(new Direct(), "text"));
    assertIsRefused(new Chosen(new Direct(), Status.OPEN));
    assertIsKey(new Chosen(new ByName(), Status.OPEN));
    assertIsKey(new Chosen(new Delegating(new ByName()), Status.OPEN));
    assertIsRefused(new Chosen(new Delegating(new Direct()), Status.OPEN));
    assertIsRefused(new Chosen(Object::hashCode, Status.OPEN));
  }

  record ByFunction(Object value, Status other) {
    static final ToIntFunction<ByFunction> HASH = each -> each.value.hashCode();

    @Override
    public int hashCode() {
      return HASH.applyAsInt(this);
    }
  }

  record ByExtractor(Object value, Status other) {
    static final Function<ByExtractor, Object> KEY = ByExtractor::value;

    @Override
    public int hashCode() {
      return KEY.apply(this).hashCode();
    }
  }

  @Test
  void aLambdaInAFieldIsJudgedByItsBody() {
    assertIsKey(new ByFunction("text", Status.PAID));
    assertIsRefused(new ByFunction(Status.OPEN, Status.PAID));
    assertIsKey(new ByExtractor("text", Status.PAID));
    assertIsRefused(new ByExtractor(Status.OPEN, Status.PAID));
  }

  @Test
  void codeThatCannotBeReadIsTakenToHashWhatItIsGiven() {
    Hasher proxy =
        (Hasher)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Hasher.class},
                (self, method, args) -> args[0].hashCode());
    assertIsKey(new Chosen(proxy, "text"));
    assertIsRefused(new Chosen(proxy, Status.OPEN));
  }

  private static void assertIsKey(Object value) {
    String shape = value.getClass().getSimpleName();
    assertThat(assertDoesNotThrow(() -> TestCall.with("o", value).key("o.hashCode()"), shape))
        .isEqualTo("" + value.hashCode());
  }

  private static void assertIsRefused(Object value) {
    assertThatThrownBy(
            () -> TestCall.with("o", value).key("o.hashCode()"), value.getClass().getSimpleName())
        .hasMessageContaining("identity hashCode()");
  }
}
