package com.acme.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import org.springframework.transaction.support.TransactionTemplate;

/** Tests of a service behind a CGLIB proxy, whose transactions' steps are traced. */
abstract class SpringTransactionCases extends StepTracingCases {
  static final LockedService SERVICE =
      (LockedService) SpringContexts.createService(true, SpringContexts.Annotations.class);

  SpringTransactionCases() {
    SpringContexts.stepListener = this::step;
  }

  final void body() {
    SpringContexts.DATABASE.update("insert into entry values (?)", id);
    step("body");
  }

  final void failingBody() {
    body();
    throw new ArithmeticException();
  }

  final void assertRows(int expected) {
    String count = "select count(*) from entry where id = ?";
    assertThat(SpringContexts.DATABASE.queryForObject(count, Integer.class, id))
        .isEqualTo(expected);
  }

  static void inTemplate(Work work) {
    new TransactionTemplate(SpringContexts.MANAGER)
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
