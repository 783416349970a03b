package dev.lockweave.store;

import org.jspecify.annotations.Nullable;

/** One lock as the store sees it: a key and an owner, from the first request to the release. */
public final class Claim {
  public final ClaimTerms terms;
  public final String key;

  /** A {@link HolderInfo}'s text. No two claims share it, which makes a resent request harmless. */
  public final String owner;

  /** Whether the caller will ask again if refused, so that a fair lock keeps its place. */
  public final boolean waits;

  public Claim(ClaimTerms terms, String key, String owner, boolean waits) {
    this.terms = terms;
    this.key = key;
    this.owner = owner;
    this.waits = waits;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Claim
        && owner.equals(((Claim) other).owner)
        && key.equals(((Claim) other).key);
  }

  @Override
  public int hashCode() {
    return 31 * owner.hashCode() + key.hashCode();
  }
}
