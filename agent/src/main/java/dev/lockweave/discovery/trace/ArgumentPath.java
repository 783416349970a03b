package dev.lockweave.discovery.trace;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The way from a method's arguments to one value, such as {@code order.customer.id}. */
public final class ArgumentPath {
  enum ArgumentStep {
    PROPERTY,
    MAP_ENTRY,
    ELEMENT
  }

  private final @Nullable ArgumentPath parent;
  private final ArgumentStep step;
  private final String name;
  final int length;

  /** Whether the path passes through a collection, so that it gives several values. */
  public final boolean isInCollection;

  /** False only for a primitive. */
  public final boolean canBeNull;

  ArgumentPath(@Nullable ArgumentPath parent, ArgumentStep step, String name, boolean canBeNull) {
    this.canBeNull = canBeNull;
    this.parent = parent;
    this.step = step;
    this.name = name;
    this.length = parent == null ? 1 : parent.length + 1;
    this.isInCollection = step == ArgumentStep.ELEMENT || (parent != null && parent.isInCollection);
  }

  /** Whether its last name suggests the column, as {@code accountId} does {@code id}. */
  public boolean resembles(String column) {
    if (step == ArgumentStep.ELEMENT) {
      return Objects.requireNonNull(parent).resembles(column + "s");
    }
    String own = MethodChecks.propertyName(name);
    String other = MethodChecks.propertyName(column);
    return own.endsWith(other) || other.endsWith(own);
  }

  /** The keys of a map may be the application's data, so only a column's own name is shown. */
  public boolean canBeShownFor(String column) {
    return step != ArgumentStep.MAP_ENTRY
        || MethodChecks.propertyName(name).equals(MethodChecks.propertyName(column));
  }

  /** The path as a rule's expression. */
  public String expression() {
    ArgumentPath collection = this;
    while (isInCollection && collection.step != ArgumentStep.ELEMENT) {
      collection = Objects.requireNonNull(collection.parent);
    }
    if (!isInCollection) {
      return textAfter(0);
    }
    String elements = Objects.requireNonNull(collection.parent).textAfter(0);
    return step == ArgumentStep.ELEMENT
        ? elements
        : "(" + textAfter(collection.length) + " in " + elements + ")";
  }

  private String textAfter(int skippedSteps) {
    if (parent == null || parent.length == skippedSteps) {
      return name;
    }
    return parent.textAfter(skippedSteps)
        + (step == ArgumentStep.MAP_ENTRY ? "['" + name + "']" : "." + name);
  }
}
