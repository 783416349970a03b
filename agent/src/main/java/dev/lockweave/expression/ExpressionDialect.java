package dev.lockweave.expression;

/** Where an expression was written, which decides what it may say and how values become text. */
enum ExpressionDialect {
  /** The rules file and the agent's annotations. */
  MVEL,
  /**
   * A placeholder in a {@link Template}: MVEL over an annotation's attributes, with a few
   * functions.
   */
  TEMPLATE,
  /** Spring's expression language, as far as its results can be reproduced exactly. */
  SPEL
}
