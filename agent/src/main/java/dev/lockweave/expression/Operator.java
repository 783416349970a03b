package dev.lockweave.expression;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The binary operators, with Java's precedence. */
enum Operator {
  ELVIS(0, true),
  OR(1, true, "||"),
  /** MVEL's {@code or}: of two booleans their disjunction, else the first that is not empty. */
  FIRST_PRESENT(1, true, "or"),
  AND(2, true, "&&", "and"),
  BIT_OR(3, false, "|"),
  BIT_XOR(4, false, "^"),
  BIT_AND(5, false, "&"),
  EQUAL(6, true, "==", "eq"),
  UNEQUAL(6, true, "!=", "ne"),
  LESS(7, true, "<", "lt"),
  AT_MOST(7, true, "<=", "le"),
  GREATER(7, true, ">", "gt"),
  AT_LEAST(7, true, ">=", "ge"),
  INSTANCE_OF(7, true, "instanceof", "is"),
  MATCHES(7, true, "~=", "matches"),
  CONTAINS(7, false, "contains"),
  SOUNDS_LIKE(7, false, "soundslike"),
  SIMILARITY(7, false, "strsim"),
  SHIFT_LEFT(8, false, "<<"),
  SHIFT_RIGHT(8, false, ">>"),
  SHIFT_UNSIGNED(8, false, ">>>"),
  PLUS(9, true, "+"),
  MINUS(9, true, "-"),
  TIMES(10, true, "*"),
  DIVIDE(10, true, "/", "div"),
  REMAINDER(10, true, "%", "mod"),
  POWER(11, false, "**");

  final int precedence;
  final boolean sameInSpel;

  @SuppressWarnings("ImmutableEnumChecker") // Nothing changes the list.
  private final List<String> spellings;

  Operator(int precedence, boolean sameInSpel, String... spellings) {
    this.precedence = precedence;
    this.sameInSpel = sameInSpel;
    this.spellings = Arrays.asList(spellings);
  }

  static @Nullable Operator forSymbol(String text) {
    for (Operator operator : values()) {
      if (operator.spellings.contains(text)) {
        return operator;
      }
    }
    return null;
  }

  boolean comparesOrder() {
    return this == LESS || this == AT_MOST || this == GREATER || this == AT_LEAST;
  }

  boolean isArithmetic() {
    return precedence >= SHIFT_LEFT.precedence
        || this == BIT_OR
        || this == BIT_XOR
        || this == BIT_AND;
  }
}
