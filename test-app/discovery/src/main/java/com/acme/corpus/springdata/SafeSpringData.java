package com.acme.corpus.springdata;

import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Each public method looks like one of {@link RacingSpringData}, and needs no lock. */
@Service
public class SafeSpringData {
  private final Cards cards;
  private final Receipts receipts;

  SafeSpringData(Cards cards, Receipts receipts) {
    this.cards = cards;
    this.receipts = receipts;
  }

  @Transactional
  public void loadLocked(long cardId, long amount) {
    cards.findLockedById(cardId).credit += amount;
  }

  @Transactional
  public boolean spendIfCovered(long cardId, long amount) {
    Card card = cards.findById(cardId).orElseThrow(IllegalArgumentException::new);
    return card.credit >= amount && cards.spendIfCovered(cardId, amount) == 1;
  }

  /** Spring Data looks for the row before it inserts one whose id is already set. */
  public void issueReceipt(long amount) {
    if (amount > 0) {
      Receipt receipt = new Receipt();
      receipt.amount = amount;
      receipts.save(receipt);
    }
  }
}
