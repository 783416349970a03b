package com.acme.corpus.springdata;

import javax.persistence.LockModeType;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;

public interface Cards extends JpaRepository<Card, Long> {
  @Lock(LockModeType.PESSIMISTIC_WRITE)
  Card findLockedById(long id);

  @Modifying
  @Query("update Card c set c.credit = c.credit - ?2 where c.id = ?1 and c.credit >= ?2")
  int spendIfCovered(long id, long amount);
}
