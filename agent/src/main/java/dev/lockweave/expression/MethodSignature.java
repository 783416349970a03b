package dev.lockweave.expression;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The method that an expression is bound to: its class, its arguments and the user expression. */
public final class MethodSignature {
  final Class<?> owner;
  final List<String> argumentNames;
  final int arity;
  final boolean isStatic;
  final @Nullable Expression user;

  /** {@code argumentNames} is empty where the names were compiled out. */
  public MethodSignature(
      Class<?> owner,
      List<String> argumentNames,
      int arity,
      boolean isStatic,
      @Nullable Expression user) {
    this.owner = owner;
    this.argumentNames = Collections.unmodifiableList(new ArrayList<>(argumentNames));
    this.arity = arity;
    this.isStatic = isStatic;
    this.user = user;
  }

  /** The signature for the {@code user} expression, which must not refer to itself. */
  MethodSignature withoutUser() {
    return new MethodSignature(owner, argumentNames, arity, isStatic, null);
  }
}
