package com.acme.corpus.springdata;

import org.springframework.data.repository.CrudRepository;

public interface Receipts extends CrudRepository<Receipt, String> {}
