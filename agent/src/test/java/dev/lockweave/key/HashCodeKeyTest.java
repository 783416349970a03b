package dev.lockweave.key;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockweave.expression.TestCall;
import dev.lockweave.key.Model.Status;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A {@code hashCode()} is a key unless an identity goes into it, directly or through helpers. */
@SuppressWarnings("checkstyle:EqualsHashCode") // Only the hashCode() methods are under test.
class HashCodeKeyTest {
  record Payment(long id, Status status) {}

  record Batch(List<Payment> payments) {}

  record Bytes(byte[] content) {}

  record ByObjectsHash(long id, Status status) {
    @Override
    public int hashCode() {
      return Objects.hash(id, status);
    }
  }

  /** Its method is what Lombok generates. */
  record ByGetter(Status status) {
    Status getStatus() {
      return status;
    }

    @Override
    public int hashCode() {
      Object local = getStatus();
      return 59 + (local == null ? 43 : local.hashCode());
    }
  }

  record ByClass(long id) {
    @Override
    public int hashCode() {
      return getClass().hashCode();
    }
  }

  record ByIdAlone(long id, Status status) {
    @Override
    public int hashCode() {
      return Objects.hash(id);
    }
  }

  record ByContent(Status status, byte[] content) {
    @Override
    public int hashCode() {
      return (status == null ? 0 : status.name().hashCode()) + Arrays.hashCode(content);
    }
  }

  record IdentityUntilSaved(Long id) {
    @Override
    public int hashCode() {
      return id != null ? id.hashCode() : System.identityHashCode(this);
    }
  }

  @Test
  void aHashCodeThatFallsBackOnIdentityIsJudgedForEachObject() {
    assertThat(KeySafetyTest.check("o.hashCode()", IdentityUntilSaved.class).problems()).isEmpty();
    assertIsKey(new IdentityUntilSaved(7L));
    assertIsRefused(new IdentityUntilSaved(null));
  }

  static Stream<Object> hashedByIdentity() {
    Payment payment = new Payment(1, Status.OPEN);
    return Stream.of(
        payment,
        new Batch(List.of(payment)),
        new Bytes(new byte[1]),
        new ByObjectsHash(1, Status.OPEN),
        new ByGetter(Status.OPEN),
        new ByClass(1),
        new ByStaticHelper(1, Status.OPEN),
        new ByPrivateHelper(payment),
        new ByIdentityHelper(1),
        new ByCachedHash(Status.OPEN));
  }

  @ParameterizedTest
  @MethodSource("hashedByIdentity")
  void aHashCodeThatIncludesAnIdentityFailsTheCallAndTheCheck(Object value) {
    for (String key : List.of("o.hashCode()", "java.util.Objects.hash(1, o) % 16")) {
      assertThatThrownBy(() -> TestCall.with("o", value).key(key))
          .hasMessageContaining("identity hashCode()");
      assertThat(KeySafetyTest.check(key, value.getClass()).problems())
          .singleElement()
          .asString()
          .contains("identity hashCode()");
    }
    for (Object holder : List.of(Optional.of(value), Map.of("a", value), Map.entry(1, value))) {
      assertThatThrownBy(() -> TestCall.with("o", holder).key("o.hashCode()"))
          .hasMessageContaining("identity hashCode()");
    }
  }

  @Test
  void aHashCodeOfPlainValuesIsAKeyWhateverElseTheObjectHolds() {
    for (Object value :
        List.of(
            new Model.Item("a", 1),
            new ByIdAlone(1, Status.OPEN),
            new ByContent(Status.OPEN, new byte[1]))) {
      assertThat(TestCall.with("o", value).key("o.hashCode()")).isEqualTo("" + value.hashCode());
      assertThat(KeySafetyTest.check("o.hashCode()", value.getClass()).problems()).isEmpty();
    }
  }

  static final class Hashes {
    static int combine(int seed, Object value) {
      return 31 * seed + of(value);
    }

    static int of(Object value) {
      return value == null ? 0 : value.hashCode();
    }

    static int ofAll(Object... values) {
      int hash = 1;
      for (Object value : values) {
        hash = combine(hash, value);
      }
      return hash;
    }

    static int stable(Object value) {
      if (value instanceof Enum<?> constant) {
        return constant.name().hashCode();
      }
      return value instanceof byte[] bytes ? Arrays.hashCode(bytes) : of(value);
    }

    static Object orElse(Object value, Object fallback) {
      return value != null ? value : fallback;
    }
  }

  static final class Hasher {
    private int total;

    Hasher add(Object value) {
      total = Hashes.combine(total, value);
      return this;
    }
  }

  /** Each subclass hashes {@code value} in a way of its own, and never hashes {@code other}. */
  abstract static class Holder {
    final Status other = Status.PAID;
    Object value;

    int helper() {
      return 0;
    }

    @Override
    public int hashCode() {
      return 31 * helper();
    }
  }

  record Part(Object value, Status other) {
    int code() {
      return value.hashCode();
    }

    @Override
    public int hashCode() {
      return code();
    }
  }

  record Pair(long id, Object value) {}

  static Stream<Holder> helpers() {
    return Stream.of(
        new Holder() {
          @Override
          int helper() {
            return Stream.of(other.name(), value).mapToInt(Object::hashCode).sum();
          }
        },
        new Holder() {
          @Override
          int helper() {
            return List.of(value).stream().mapToInt(each -> Hashes.of(each)).sum();
          }
        },
        new Holder() {
          @Override
          int helper() {
            return value.hashCode();
          }
        },
        new Holder() {
          @Override
          int helper() {
            return Hashes.combine(other.ordinal(), value);
          }
        },
        new Holder() {
          @Override
          int helper() {
            return Hashes.ofAll(other.name(), value);
          }
        },
        new Holder() {
          @Override
          int helper() {
            return Hashes.orElse(value, "").hashCode();
          }
        });
  }

  static Stream<Holder> helperObjects() {
    return Stream.of(
        new Holder() {
          @Override
          int helper() {
            return new Hasher().add(1).add(value).total;
          }
        },
        new Holder() {
          @Override
          int helper() {
            return Arrays.asList(other.name(), value).hashCode();
          }
        },
        new Holder() {
          @Override
          int helper() {
            return new Pair(1, value).hashCode();
          }
        },
        new Holder() {
          @Override
          int helper() {
            return new Part(value, other).code();
          }
        },
        new Holder() {
          @Override
          int helper() {
            IntSupplier hash = () -> Hashes.of(value);
            return hash.getAsInt();
          }
        },
        new Holder() {
          @Override
          int helper() {
            return part().code();
          }

          private Part part() {
            return new Part(value, other);
          }
        },
        new Holder() {
          @Override
          int helper() {
            int hash = 0;
            for (Part part : parts()) {
              hash += Hashes.of(part.value());
            }
            return hash;
          }

          private List<Part> parts() {
            return List.of(new Part(value, other));
          }
        });
  }

  @ParameterizedTest
  @MethodSource({"helpers", "helperObjects"})
  void aHelperIsJudgedByWhatItHashes(Holder holder) {
    holder.value = "text";
    assertIsKey(holder);

    holder.value = Status.OPEN;
    assertIsRefused(holder);
  }

  record ByStaticHelper(long id, Status status) {
    @Override
    public int hashCode() {
      return Hashes.combine(Long.hashCode(id), status);
    }
  }

  record ByPrivateHelper(Payment payment) {
    private int statusHash() {
      return payment.status().hashCode();
    }

    @Override
    public int hashCode() {
      return statusHash();
    }
  }

  record ByIdentityHelper(long id) {
    private int unique() {
      return System.identityHashCode(this);
    }

    @Override
    public int hashCode() {
      return 31 * unique();
    }
  }

  static final class ByCachedHash {
    private final Status status;
    private final int hash;

    ByCachedHash(Status status) {
      this.status = status;
      this.hash = Objects.hash(status);
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }

  record ByStableHelper(Object value) {
    @Override
    public int hashCode() {
      return Hashes.stable(value);
    }
  }

  @Test
  void aHelperThatTreatsEnumsAndArraysApartIsTrustedWithThem() {
    assertIsKey(new ByStableHelper(Status.OPEN));
    assertIsKey(new ByStableHelper(new byte[1]));
    assertIsRefused(new ByStableHelper(new Object()));
  }

  record ByText(Object value) {
    @Override
    public int hashCode() {
      return toString().hashCode();
    }
  }

  @Test
  void aHashOfTheTextIsJudgedByThatText() {
    assertIsKey(new ByText(Status.OPEN));
    assertIsRefused(new ByText(new Object()));
  }

  static final class Node {
    Node next;
    Object value;

    @Override
    public int hashCode() {
      int hash = 0;
      for (Node node = this; node != null; node = node.next) {
        hash += depth(3) + Hashes.of(node.value);
      }
      return hash;
    }

    private int depth(int left) {
      return left == 0 ? 0 : 1 + depth(left - 1);
    }
  }

  @Test
  void loopsAndRecursionInTheCodeAreRead() {
    Node node = new Node();
    node.value = 1;
    assertIsKey(node);

    node.value = Status.OPEN;
    assertIsRefused(node);
  }

  private static void assertIsKey(Object value) {
    assertThat(TestCall.with("o", value).key("o.hashCode()")).isEqualTo("" + value.hashCode());
  }

  private static void assertIsRefused(Object value) {
    assertThatThrownBy(() -> TestCall.with("o", value).key("o.hashCode()"))
        .hasMessageContaining("identity hashCode()");
  }
}
