package dev.lockweave.rules;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** Rules that cannot be used. It has no stack trace: the fault is not in the code. */
public final class RulesException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String[] mistakes;

  RulesException(Mistake mistake) {
    this(Collections.singletonList(mistake.printable()));
  }

  RulesException(Collection<String> mistakes) {
    super(String.join("\n", mistakes), null, false, false);
    this.mistakes = mistakes.toArray(new String[0]);
  }

  /** One line for each mistake, fit to print: where it is, and its cause. */
  public List<String> mistakes() {
    return Collections.unmodifiableList(Arrays.asList(mistakes));
  }
}
