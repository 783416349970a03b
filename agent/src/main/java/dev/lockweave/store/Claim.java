package dev.lockweave.store;

import org.jspecify.annotations.Nullable;

/** One lock as the store sees it: a key and a holder, from the first request to the release. */
public final class Claim {
  public final ClaimTerms terms;
  public final String key;

  /** A {@link HolderInfo}'s text. No two claims share it, which makes a resent request harmless. */
  public final String holderText;

  /** Whether the caller will ask again if refused, so that a fair lock keeps its place. */
  public final boolean waits;

  public Claim(ClaimTerms terms, String key, String holderText, boolean waits) {
    this.terms = terms;
    this.key = key;
    this.holderText = holderText;
    this.waits = waits;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Claim
        && holderText.equals(((Claim) other).holderText)
        && key.equals(((Claim) other).key);
  }

  @Override
  public int hashCode() {
    return 31 * holderText.hashCode() + key.hashCode();
  }
}
