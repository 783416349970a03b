package dev.lockweave.cli.scan;

import dev.lockweave.store.LockType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.analysis.Value;

/** Where a value in a method came from, as far as the method's own code shows. */
final class Origin implements Value {
  enum Kind {
    UNKNOWN,
    THIS,
    /** A number, or text that is the same on every call. */
    CONSTANT,
    /** A new object; the text is its class. */
    NEW,
    /** An argument or a property of one; the text is an expression for it. */
    ARGUMENT,
    /** Text that is put together from the parts and from constants, which are the text. */
    JOINED,
    /** An object that calls share; the text names it, and the parts chose it among others. */
    SHARED
  }

  static final List<String> NO_PARTS = Collections.emptyList();

  final Kind kind;
  final String text;

  /** Expressions over the arguments, each for a plain value, that this value is made of. */
  final List<String> parts;

  /** Whether it varies with something that the parts do not cover. */
  final boolean varies;

  /** Read or write, for one side of a read/write lock. */
  final LockType side;

  private final int size;

  Origin(Kind kind, String text, List<String> parts, boolean varies, LockType side, int size) {
    this.kind = kind;
    this.text = text;
    this.parts = parts;
    this.varies = varies;
    this.side = side;
    this.size = size;
  }

  static Origin of(Kind kind, String text, int size) {
    boolean varies = kind == Kind.UNKNOWN || kind == Kind.ARGUMENT || kind == Kind.THIS;
    return new Origin(kind, text, NO_PARTS, varies, LockType.EXCLUSIVE, size);
  }

  static Origin unknown(int size) {
    return of(Kind.UNKNOWN, "", size);
  }

  /** A value of this kind and name that is made of, or chosen by, all of {@code values}. */
  static Origin from(Kind kind, String text, List<? extends Origin> values) {
    List<String> parts = new ArrayList<>();
    boolean varies = false;
    for (Origin value : values) {
      value.parts.stream().filter(part -> !parts.contains(part)).forEach(parts::add);
      varies |= value.varies;
    }
    return new Origin(kind, text, parts, varies, LockType.EXCLUSIVE, 1);
  }

  Origin onSide(LockType other) {
    return new Origin(kind, text, parts, varies, other, size);
  }

  Origin sized(int other) {
    return new Origin(kind, text, parts, varies, side, other);
  }

  @Override
  public int getSize() {
    return size;
  }

  /** Most of an analysis is spent here. */
  @Override
  public boolean equals(@Nullable Object object) {
    if (!(object instanceof Origin)) {
      return false;
    }
    Origin other = (Origin) object;
    return this == other
        || (kind == other.kind
            && size == other.size
            && varies == other.varies
            && side == other.side
            && text.equals(other.text)
            && parts.equals(other.parts));
  }

  @Override
  public int hashCode() {
    return Objects.hash(kind, text, parts, varies, side, size);
  }
}
