package dev.lockweave.key;

import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A way from an object to values in it, such as "the status of each element of its lines". */
final class ValuePath {
  static final ValuePath THIS = new ValuePath(null, Step.MEMBER, null, Collections.emptySet());

  private enum Step {
    MEMBER,
    ELEMENTS,
    /** The fields that have one of the names, or all fields if there are no names. */
    FIELDS_NAMED,
    FIELDS_EXCEPT,
    /** The same values, but as text. */
    TEXT
  }

  private final @Nullable ValuePath parent;
  private final Step step;

  /** A field or a method without parameters. */
  private final @Nullable Member member;

  private final Set<?> names;

  private ValuePath(@Nullable ValuePath parent, Step step, @Nullable Member member, Set<?> names) {
    this.parent = parent;
    this.step = step;
    this.member = member;
    this.names = names;
  }

  ValuePath then(Member next) {
    return then(Step.MEMBER, Members.accessible(next), Collections.emptySet());
  }

  ValuePath elements() {
    return then(Step.ELEMENTS, null, Collections.emptySet());
  }

  /** What reflection reads. Without any name, that is every field. */
  ValuePath fieldsNamed(Set<?> included) {
    return then(Step.FIELDS_NAMED, null, included);
  }

  ValuePath fieldsExcept(Set<?> excluded) {
    return then(Step.FIELDS_EXCEPT, null, excluded);
  }

  /** Where these are the root's own fields, a path for each, so that their types are known. */
  Stream<ValuePath> forEachFieldOf(Class<?> root) {
    return THIS.equals(parent) && !isText()
        ? Members.fields(root).filter(this::isIncluded).map(THIS::then)
        : Stream.of(this);
  }

  ValuePath text() {
    return then(Step.TEXT, null, Collections.emptySet());
  }

  boolean isText() {
    return step == Step.TEXT;
  }

  /** Whatever is made from a text, such as its bytes, is as good or as bad as that text. */
  private ValuePath then(Step next, @Nullable Member nextMember, Set<?> nextNames) {
    return isText() ? this : new ValuePath(this, next, nextMember, nextNames);
  }

  Type declaredType(Type root) {
    if (parent == null) {
      return root;
    }
    if (member != null) {
      return Members.typeOf(member);
    } else if (step == Step.ELEMENTS) {
      return JavaTypes.element(parent.declaredType(root));
    }
    return isText() ? parent.declaredType(root) : Object.class;
  }

  /** The values that are not null. */
  Stream<Object> valuesIn(Object root) {
    return parent == null
        ? Stream.of(root)
        : parent.valuesIn(root).<Object>flatMap(this::valuesOneStepFrom).filter(Objects::nonNull);
  }

  private Stream<?> valuesOneStepFrom(Object from) {
    if (member == null) {
      return isText() ? Stream.of(from) : step == Step.ELEMENTS ? elementsOf(from) : fieldsOf(from);
    }
    try {
      boolean applies = Members.isStatic(member) || member.getDeclaringClass().isInstance(from);
      return applies ? Stream.of(Members.read(member, from)) : Stream.empty();
    } catch (KeyException getterThrew) {
      // The code that the path comes from either avoids this getter or is about to throw too.
      return Stream.empty();
    }
  }

  private Stream<?> fieldsOf(Object bean) {
    return Members.fields(bean.getClass())
        .filter(this::isIncluded)
        .map(field -> Members.read(Members.accessible(field), bean));
  }

  private boolean isIncluded(Field field) {
    if (Members.isStatic(field)) {
      return false;
    } else if (step == Step.FIELDS_NAMED && !names.isEmpty()) {
      return names.contains(field.getName());
    }
    return !names.contains(field.getName())
        && !Modifier.isTransient(field.getModifiers())
        && Arrays.stream(field.getAnnotations())
            .noneMatch(each -> each.annotationType().getSimpleName().equals("HashCodeExclude"));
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
        && step == ((ValuePath) other).step
        && names.equals(((ValuePath) other).names)
        && Objects.equals(member, ((ValuePath) other).member);
  }

  @Override
  public int hashCode() {
    return Objects.hash(parent, step, member);
  }
}
