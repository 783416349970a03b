package dev.lockweave.transaction;

/** What became of an attempt to make an entity current. */
enum RefreshOutcome {
  CURRENT,

  /** It had to be left as it is, so it must be compared with its row before it is written. */
  STALE,

  ROW_DELETED
}
