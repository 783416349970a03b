package dev.lockweave.rules;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/**
 * The rules are invalid. There is no stack trace, since the mistake is in the rules and not in
 * code.
 */
public final class RulesException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String[] mistakes;
  private final boolean enforced;

  RulesException(Mistake mistake) {
    this(Collections.singletonList(mistake.printable()));
  }

  RulesException(Collection<String> mistakes) {
    this(mistakes, true);
  }

  RulesException(Collection<String> mistakes, boolean enforced) {
    super(String.join("\n", mistakes), null, false, false);
    this.mistakes = mistakes.toArray(new String[0]);
    this.enforced = enforced;
  }

  /** False for an invalid annotation in observe or off mode, whose method may still run. */
  public boolean isEnforced() {
    return enforced;
  }

  /** One line for each mistake, fit to print: where it is, and its cause. */
  public List<String> mistakes() {
    return Collections.unmodifiableList(Arrays.asList(mistakes));
  }
}
