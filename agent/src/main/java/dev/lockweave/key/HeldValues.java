package dev.lockweave.key;

import dev.lockweave.host.ReflectiveAccess;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Walks the objects that an argument holds, nearest first, through the application's fields and the
 * JDK's containers. It calls no getter, so nothing is consumed.
 */
final class HeldValues {
  /** An argument may lead to most of the heap, and what it was given is near it. */
  private static final int MAX_VALUES = 10_000;

  private static final Pattern VIEW_CLASS =
      Pattern.compile("java\\.util\\.Collections\\$(Unmodifiable|Synchronized|Checked)");

  private static final ClassValue<List<Field>> FIELDS =
      new ClassValue<List<Field>>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          try {
            return Members.fields(type)
                .filter(field -> !Members.isStatic(field) && !field.getType().isPrimitive())
                .filter(field -> !JavaTypes.isJdk(field.getDeclaringClass()))
                .map(ReflectiveAccess::to)
                .collect(Collectors.toList());
          } catch (NoClassDefFoundError typeOfAFieldIsAbsent) {
            return Collections.emptyList();
          }
        }
      };

  private final Predicate<String> followsName;
  private final BiConsumer<@Nullable String, Object> visitor;
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Deque<Object> pending = new ArrayDeque<>();
  private int count;

  private HeldValues(Predicate<String> followsName, BiConsumer<@Nullable String, Object> visitor) {
    this.followsName = followsName;
    this.visitor = visitor;
  }

  /**
   * @param followsName chooses the fields
   * @param visitor gets each value with the name of its field or entry; an element has no name
   */
  static void forEach(
      Object root, Predicate<String> followsName, BiConsumer<@Nullable String, Object> visitor) {
    HeldValues walk = new HeldValues(followsName, visitor);
    for (Object next = root; next != null; next = walk.pending.poll()) {
      try {
        walk.open(next);
      } catch (ConcurrentModificationException sharedWithOtherThreads) {
        // Such a collection is part of the application, not of what this call was given.
      }
    }
  }

  private void open(Object holder) {
    for (Field field : FIELDS.get(holder.getClass())) {
      if (followsName.test(field.getName())) {
        visit(field.getName(), Members.read(field, holder));
      }
    }
    if (holder instanceof Object[]) {
      visitElements(Arrays.asList((Object[]) holder));
    } else if (holder instanceof Optional) {
      visit(null, JavaTypes.unwrap(holder));
    } else if (holder instanceof Collection && isInMemory(holder.getClass())) {
      visitElements((Collection<?>) holder);
    } else if (holder instanceof Map && isInMemory(holder.getClass())) {
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) holder).entrySet()) {
        if (!visit(
            entry.getKey() instanceof String ? (String) entry.getKey() : null, entry.getValue())) {
          return;
        }
      }
    }
  }

  /** A view, such as an unmodifiable one, may be of a lazy collection that iterating would load. */
  private static boolean isInMemory(Class<?> container) {
    return JavaTypes.isJdk(container) && !VIEW_CLASS.matcher(container.getName()).lookingAt();
  }

  private void visitElements(Collection<?> elements) {
    for (Object element : elements) {
      if (!visit(null, element)) {
        return;
      }
    }
  }

  /** Returns false once the limit is reached. */
  private boolean visit(@Nullable String name, @Nullable Object value) {
    if (++count > MAX_VALUES) {
      return false;
    }
    if (value != null && !(value instanceof String || value instanceof Number)) {
      visitor.accept(name, value);
      if (seen.add(value)) {
        pending.add(value);
      }
    }
    return true;
  }
}
