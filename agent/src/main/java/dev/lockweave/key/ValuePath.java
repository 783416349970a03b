package dev.lockweave.key;

import java.lang.reflect.Member;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A way from an object to values in it, such as "the status of each element of its lines". */
final class ValuePath {
  static final ValuePath THIS = new ValuePath(null, null);

  private final @Nullable ValuePath parent;

  /** A field or a method without parameters. Null stands for the parent's elements. */
  private final @Nullable Member member;

  private ValuePath(@Nullable ValuePath parent, @Nullable Member member) {
    this.parent = parent;
    this.member = member;
  }

  ValuePath then(Member next) {
    return new ValuePath(this, Members.accessible(next));
  }

  ValuePath elements() {
    return new ValuePath(this, null);
  }

  Type declaredType(Type root) {
    if (parent == null) {
      return root;
    }
    return member == null ? JavaTypes.element(parent.declaredType(root)) : Members.typeOf(member);
  }

  /** The values that are not null. */
  Stream<Object> valuesIn(Object root) {
    return parent == null
        ? Stream.of(root)
        : parent.valuesIn(root).<Object>flatMap(this::step).filter(Objects::nonNull);
  }

  private Stream<?> step(Object from) {
    if (member == null) {
      return elementsOf(from);
    }
    try {
      boolean applies = Members.isStatic(member) || member.getDeclaringClass().isInstance(from);
      return applies ? Stream.of(Members.read(member, from)) : Stream.empty();
    } catch (KeyException getterThrew) {
      // The code that the path comes from either avoids this getter or is about to throw too.
      return Stream.empty();
    }
  }

  /** Of a map, its values. Whatever might be readable only once is left unread. */
  private static Stream<?> elementsOf(Object container) {
    if (container instanceof Map) {
      return ((Map<?, ?>) container).values().stream();
    } else if (container instanceof Collection) {
      return ((Collection<?>) container).stream();
    }
    return container instanceof Object[] ? Arrays.stream((Object[]) container) : Stream.empty();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ValuePath
        && Objects.equals(parent, ((ValuePath) other).parent)
        && Objects.equals(member, ((ValuePath) other).member);
  }

  @Override
  public int hashCode() {
    return Objects.hash(parent, member);
  }
}
