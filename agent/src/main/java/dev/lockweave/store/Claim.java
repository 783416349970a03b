package dev.lockweave.store;

import org.jspecify.annotations.Nullable;

/** One bid for one key, from the first request until the release. */
public final class Claim {
  public final Terms terms;
  public final String key;

  /** A {@link Holder}'s text. No two claims share it, which makes a resent request harmless. */
  public final String owner;

  /** Whether the caller will ask again if refused, so that a fair lock keeps its place. */
  public final boolean waits;

  /** For a read inside a write: the owner of the write claim, which does not stand in its way. */
  public final @Nullable String within;

  public Claim(Terms terms, String key, String owner, boolean waits, @Nullable String within) {
    this.terms = terms;
    this.key = key;
    this.owner = owner;
    this.waits = waits;
    this.within = within;
  }
}
