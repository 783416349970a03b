package dev.lockweave.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlKindTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          READ     | select balance from account where id = ?
          READ     | /* load */ (SELECT 1 FROM account) union (select 2)
          READ     | select count(*) from account
          READ     | select 1 from t
          READ     | with a as (select * from account for update) select * from a
          WRITE    | with gone as (delete from account returning id) select * from gone
          WRITE    | update account set balance = 1 returning balance
          WRITE    | select bank.deposit(?, ?)
          WRITE    | select deposit(1) from dual
          WRITE    | {call deposit(?)}
          WRITE    | call deposit(?)
          WRITE    | exec deposit 1
          WRITE    | begin deposit(?); end;
          WRITE    | replace into account values (1)
          WRITE    | start transaction; update account set balance = 1; commit
          WRITE    | begin tran update account set balance = 1 commit tran
          WRITE    | set nocount on; update account set balance = 1
          WRITE    | sp_deposit ?
          WRITE    | ~~
          NEUTRAL  | select 1
          NEUTRAL  | SELECT 'x' FROM DUAL
          NEUTRAL  | select @@session.transaction_isolation
          NEUTRAL  | select now()
          NEUTRAL  | select nextval('ids')
          NEUTRAL  | set search_path = bank
          NEUTRAL  | savepoint before
          NEUTRAL  | rollback to savepoint before
          NEUTRAL  | release savepoint before
          BEGIN    | BEGIN;
          BEGIN    | begin isolation level serializable
          BEGIN    | start transaction
          COMMIT   | commit work
          COMMIT   | END
          ROLLBACK | rollback;
          """)
  void aStatementIsJudgedByItsFirstWords(SqlKind expected, String sql) {
    assertThat(SqlKind.of(sql)).isEqualTo(expected);
  }

  @Test
  void noTextMakesItFail() {
    String[] parts = {"select", "begin", "with", "/*", "*/", "--", "\n", " ", "(", "f", "é", ";"};
    Random random = new Random(1);
    for (int i = 0; i < 10_000; i++) {
      StringBuilder sql = new StringBuilder();
      random.ints(random.nextInt(6), 0, parts.length).forEach(part -> sql.append(parts[part]));
      assertThat(SqlKind.of(sql.toString())).isNotNull();
    }
  }
}
