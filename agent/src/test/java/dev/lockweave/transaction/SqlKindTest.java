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
          SCRIPT   | start transaction; update account set balance = 1; commit
          SCRIPT   | BEGIN; update account set note = 'a; commit'
          SCRIPT   | begin; update account set note = 'it\\'s'
          SCRIPT   | begin tran update account set balance = 1
          SCRIPT   | set lock_timeout = 5; begin
          SCRIPT   | update account set balance = 1; /* done */ commit;
          SCRIPT   | select balance from account; rollback
          SCRIPT   | commit and chain
          SCRIPT   | xa end 'a'; xa prepare 'a'
          WRITE    | update account set note = 'a; commit' -- ; commit
          WRITE    | update account set note = 'a\\'; commit -- '
          WRITE    | update account set balance = 1; delete from audit;
          WRITE    | begin deposit(?); commit; end;
          WRITE    | do $$ declare n int; begin perform f(); commit; end $$
          WRITE    | begin tran; update account set balance = 1; if @@error = 0 commit
          WRITE    | prepare plan as update account set balance = 1
          TWO_PHASE| XA START 'a', 'b'
          TWO_PHASE| xa commit 'a' one phase
          TWO_PHASE| prepare transaction 'a'
          TWO_PHASE| commit prepared 'a'
          TWO_PHASE| rollback prepared 'a;b';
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
    String[] parts = {
      "select", "begin", "with", "/*", "*/", "--", "\n", " ", "(", "f", "é", ";", "'", "$$",
      "commit", "xa end"
    };
    Random random = new Random(1);
    for (int i = 0; i < 10_000; i++) {
      StringBuilder sql = new StringBuilder();
      random.ints(random.nextInt(6), 0, parts.length).forEach(part -> sql.append(parts[part]));
      assertThat(SqlKind.of(sql.toString())).isNotNull();
    }
  }
}
