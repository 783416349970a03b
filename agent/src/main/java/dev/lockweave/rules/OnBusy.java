package dev.lockweave.rules;

import dev.lockweave.expression.Expression;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a call does when its wait ends without the lock. */
public final class OnBusy {
  /** How a call that does not run ends. */
  public enum Kind {
    THROW,
    SKIP,
    RETURN
  }

  public static final OnBusy THROW = new OnBusy(Kind.THROW, null, null);
  public static final OnBusy SKIP = new OnBusy(Kind.SKIP, null, null);

  public final Kind kind;

  /** The application's own exception class, where one is to be thrown. */
  public final @Nullable String exception;

  /** What to return; set for {@link Kind#RETURN} only. */
  public final @Nullable Expression value;

  private OnBusy(Kind kind, @Nullable String exception, @Nullable Expression value) {
    this.kind = kind;
    this.exception = exception;
    this.value = value;
  }

  public static OnBusy throwing(String exception) {
    return new OnBusy(Kind.THROW, exception, null);
  }

  public static OnBusy returning(Expression value) {
    return new OnBusy(Kind.RETURN, null, value);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof OnBusy
        && kind == ((OnBusy) other).kind
        && Objects.equals(exception, ((OnBusy) other).exception)
        && Objects.equals(value, ((OnBusy) other).value);
  }

  @Override
  public int hashCode() {
    return Objects.hash(kind, exception, value);
  }

  @Override
  public String toString() {
    Object detail = exception != null ? exception : value;
    return Keywords.of(kind) + (detail == null ? "" : ": " + detail);
  }
}
