package dev.lockweave.expression;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an expression can see of one method. */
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

  /** What the user's own expression sees, so that it cannot refer to itself. */
  MethodSignature withoutUser() {
    return new MethodSignature(owner, argumentNames, arity, isStatic, null);
  }
}
