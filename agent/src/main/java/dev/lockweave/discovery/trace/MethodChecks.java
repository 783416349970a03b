package dev.lockweave.discovery.trace;

import java.util.Locale;
import java.util.Set;

/**
 * The decisions in a method's bytecode. The SQL shows that a read came before a write, and these
 * suggest whether the write depended on it.
 */
public final class MethodChecks {
  /** Whether it has any conditional jump, or hands a decision to an Optional. */
  public final boolean branches;

  /** Whether it compares numbers, or asks one of the application's objects a yes-or-no question. */
  public final boolean compares;

  private final Set<String> testedProperties;

  public MethodChecks(boolean branches, boolean compares, Set<String> testedProperties) {
    this.branches = branches;
    this.compares = compares;
    this.testedProperties = testedProperties;
  }

  /** Whether a getter, field or text with this column's name comes just before a jump. */
  public boolean tests(String column) {
    return testedProperties.contains(propertyName(column));
  }

  /** Gives {@code usedby} for {@code used_by}, {@code usedBy} and {@code getUsedBy} alike. */
  public static String propertyName(String name) {
    return name.replaceFirst("^(get|is)(?=[A-Z_])", "").replace("_", "").toLowerCase(Locale.ROOT);
  }
}
