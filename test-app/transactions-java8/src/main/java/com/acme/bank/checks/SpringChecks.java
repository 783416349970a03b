package com.acme.bank.checks;

import static org.assertj.core.api.Assertions.assertThat;

import org.springframework.transaction.support.TransactionTemplate;

/** Checks on a teller behind a CGLIB proxy, whose transactions' steps are traced. */
abstract class SpringChecks extends Traced {
  static final Teller TELLER = (Teller) Branch.teller(true, Branch.Annotations.class);

  SpringChecks() {
    Branch.steps = this::step;
  }

  final void body() {
    Branch.DATABASE.update("insert into entry values (?)", id);
    step("body");
  }

  final void failingBody() {
    body();
    throw new ArithmeticException();
  }

  final void assertRows(int expected) {
    String count = "select count(*) from entry where id = ?";
    assertThat(Branch.DATABASE.queryForObject(count, Integer.class, id)).isEqualTo(expected);
  }

  static void inTemplate(Work work) {
    new TransactionTemplate(Branch.MANAGER)
        .execute(
            status -> {
              try {
                work.run();
                return null;
              } catch (RuntimeException unchecked) {
                throw unchecked;
              } catch (Exception checked) {
                throw new IllegalStateException(checked);
              }
            });
  }
}
