package com.acme.corpus.springdata;

import com.acme.corpus.hibernate.Subscriber;
import java.util.List;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Each public method races with itself on another node. */
@Service
public class RacingSpringData {
  private final Cards cards;
  private final Subscribers subscribers;

  RacingSpringData(Cards cards, Subscribers subscribers) {
    this.cards = cards;
    this.subscribers = subscribers;
  }

  public void load(long cardId, long amount) {
    Card card = cards.findById(cardId).orElseThrow(IllegalArgumentException::new);
    card.credit += amount;
    cards.save(card);
  }

  @Transactional
  public void spend(long cardId, long amount) {
    cards
        .findById(cardId)
        .filter(card -> card.credit >= amount)
        .ifPresent(card -> card.credit -= amount);
  }

  @Transactional
  public void loadAll(List<Long> cardIds, long amount) {
    cards.findAllById(cardIds).forEach(card -> card.credit += amount);
  }

  public void signUp(Subscriber form) {
    if (!subscribers.existsByEmail(form.email)) {
      subscribers.save(form);
    }
  }

  @Transactional
  public void findOrCreate(String email) {
    subscribers.findByEmail(email).orElseGet(() -> subscribers.save(Subscriber.of(email)));
  }
}
