package com.acme.corpus.springdata;

import com.acme.corpus.hibernate.Subscriber;
import java.util.Optional;
import org.springframework.data.repository.CrudRepository;

public interface Subscribers extends CrudRepository<Subscriber, Long> {
  boolean existsByEmail(String email);

  Optional<Subscriber> findByEmail(String email);
}
