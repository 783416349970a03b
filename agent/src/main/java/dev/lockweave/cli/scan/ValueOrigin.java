package dev.lockweave.cli.scan;

import dev.lockweave.store.LockType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.analysis.Value;

/** Where a value in a method came from, as far as the method's own code shows. */
final class ValueOrigin implements Value {
  enum OriginKind {
    UNKNOWN,
    THIS,
    /** A number, or text that is the same on every call. */
    CONSTANT,
    /** A new object; the text is its class. */
    NEW,
    /** An argument or a property of one; the text is an expression for it. */
    ARGUMENT,
    /** A concatenation. The text holds its constant pieces, and the key parts the others. */
    CONCATENATED,
    /**
     * An object that calls share. The text names it, and the key parts are what it is looked up by.
     */
    SHARED
  }

  static final List<String> NO_KEY_PARTS = Collections.emptyList();

  final OriginKind kind;
  final String text;

  /** Expressions over the arguments, each for a plain value, that this value is made of. */
  final List<String> keyParts;

  /** Whether it varies with something that the key parts do not cover. */
  final boolean varies;

  /** Read or write, for one side of a read/write lock. */
  final LockType lockType;

  private final int size;

  ValueOrigin(
      OriginKind kind,
      String text,
      List<String> keyParts,
      boolean varies,
      LockType lockType,
      int size) {
    this.kind = kind;
    this.text = text;
    this.keyParts = keyParts;
    this.varies = varies;
    this.lockType = lockType;
    this.size = size;
  }

  static ValueOrigin of(OriginKind kind, String text, int size) {
    boolean varies =
        kind == OriginKind.UNKNOWN || kind == OriginKind.ARGUMENT || kind == OriginKind.THIS;
    return new ValueOrigin(kind, text, NO_KEY_PARTS, varies, LockType.EXCLUSIVE, size);
  }

  static ValueOrigin unknown(int size) {
    return of(OriginKind.UNKNOWN, "", size);
  }

  /** A value of this kind and name that is made of, or chosen by, all of {@code values}. */
  static ValueOrigin from(OriginKind kind, String text, List<? extends ValueOrigin> values) {
    List<String> keyParts = new ArrayList<>();
    boolean varies = false;
    for (ValueOrigin value : values) {
      value.keyParts.stream().filter(part -> !keyParts.contains(part)).forEach(keyParts::add);
      varies |= value.varies;
    }
    return new ValueOrigin(kind, text, keyParts, varies, LockType.EXCLUSIVE, 1);
  }

  ValueOrigin withLockType(LockType other) {
    return new ValueOrigin(kind, text, keyParts, varies, other, size);
  }

  ValueOrigin withSize(int other) {
    return new ValueOrigin(kind, text, keyParts, varies, lockType, other);
  }

  @Override
  public int getSize() {
    return size;
  }

  /** Compares field by field, because most of an analysis is spent here. */
  @Override
  public boolean equals(@Nullable Object object) {
    if (!(object instanceof ValueOrigin)) {
      return false;
    }
    ValueOrigin other = (ValueOrigin) object;
    return this == other
        || (kind == other.kind
            && size == other.size
            && varies == other.varies
            && lockType == other.lockType
            && text.equals(other.text)
            && keyParts.equals(other.keyParts));
  }

  @Override
  public int hashCode() {
    return Objects.hash(kind, text, keyParts, varies, lockType, size);
  }
}
