package dev.lockweave.key;

import org.jspecify.annotations.Nullable;

/** The parsed text of an expression. It holds no class of the application's. */
public final class Expression {
  public final String text;

  private Expression(String text) {
    this.text = text;
  }

  public static Expression parse(String text) {
    return new Expression(text);
  }

  public Formula bind(Signature signature) {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Expression && text.equals(((Expression) other).text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
