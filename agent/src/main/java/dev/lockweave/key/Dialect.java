package dev.lockweave.key;

import java.util.List;

/** Whose rules turn values into text: the agent's own, or those of an aspect that it adopts. */
enum Dialect {
  /** The rules file and the agent's annotations. */
  MVEL,
  /** Spring's expression language, as far as its results can be reproduced exactly. */
  SPEL;

  /** A call with no target, such as {@code max(a, b)}. */
  Node function(String source, String name, List<Node> arguments) {
    throw new KeyException(
        "'"
            + name
            + "(...)' needs an object or a class before it, as in this."
            + name
            + "(...) or com.acme.Keys."
            + name
            + "(...)");
  }
}
