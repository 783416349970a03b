package dev.lockweave.discovery.analysis;

/** How a write depends on a read. Where calls suggest several kinds, the first here is reported. */
public enum RaceKind {
  NEXT_ID("takes the next id"),
  WRITE_BACK("reads, then writes back"),
  CHECK_THEN_UPDATE("checks, then updates"),
  CHECK_THEN_INSERT("checks which rows exist, then writes");

  public final String description;

  RaceKind(String description) {
    this.description = description;
  }
}
