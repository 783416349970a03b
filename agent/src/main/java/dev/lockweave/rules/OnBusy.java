package dev.lockweave.rules;

import dev.lockweave.expression.Expression;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a call does when its wait ends without the lock. */
public final class OnBusy {
  /** How a call that does not run ends. */
  public enum BusyAction {
    THROW,
    SKIP,
    RETURN,
    /** Answers the HTTP request, and then throws. */
    STATUS
  }

  public static final OnBusy THROW = new OnBusy(BusyAction.THROW, null, null, 0);
  public static final OnBusy SKIP = new OnBusy(BusyAction.SKIP, null, null, 0);

  public final BusyAction kind;

  /** The application's own exception class, where one is to be thrown. */
  public final @Nullable String exception;

  /** What to return; set for {@link BusyAction#RETURN} only. */
  public final @Nullable Expression value;

  /** The HTTP status; set for {@link BusyAction#STATUS} only. */
  public final int status;

  private OnBusy(
      BusyAction kind, @Nullable String exception, @Nullable Expression value, int status) {
    this.status = status;
    this.kind = kind;
    this.exception = exception;
    this.value = value;
  }

  public static OnBusy throwing(String exception) {
    return new OnBusy(BusyAction.THROW, exception, null, 0);
  }

  public static OnBusy returning(Expression value) {
    return new OnBusy(BusyAction.RETURN, null, value, 0);
  }

  public static OnBusy answering(int status) {
    return new OnBusy(BusyAction.STATUS, null, null, status);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof OnBusy
        && kind == ((OnBusy) other).kind
        && status == ((OnBusy) other).status
        && Objects.equals(exception, ((OnBusy) other).exception)
        && Objects.equals(value, ((OnBusy) other).value);
  }

  @Override
  public int hashCode() {
    return Objects.hash(kind, exception, value, status);
  }

  @Override
  public String toString() {
    Object detail =
        kind == BusyAction.STATUS ? String.valueOf(status) : exception != null ? exception : value;
    return Keywords.of(kind) + (detail == null ? "" : ": " + detail);
  }
}
