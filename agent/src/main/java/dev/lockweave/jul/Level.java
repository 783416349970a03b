package dev.lockweave.jul;

/** The levels that MVEL logs at. */
public enum Level {
  WARNING,
  SEVERE
}
