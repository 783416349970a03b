package dev.lockweave.discovery.sql;

/** The value that an INSERT or an UPDATE gives to a column. */
public final class ColumnAssignment {
  public static final int NO_SLOT = -1;

  /** The slot of the value, or of the amount by which a relative assignment changes the column. */
  public final int slot;

  /** Whether the new value is computed from the old, as in {@code stock = stock - ?}. */
  public final boolean isRelative;

  public final boolean subtracts;

  ColumnAssignment(int slot, boolean isRelative, boolean subtracts) {
    this.slot = slot;
    this.isRelative = isRelative;
    this.subtracts = subtracts;
  }
}
