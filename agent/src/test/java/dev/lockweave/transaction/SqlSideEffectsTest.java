package dev.lockweave.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlSideEffectsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          false | ~~     | select count(*), max(a.id) from account a where id in (select 1)
          false | ~~     | select 'pay(1); delete' from account -- pay(2)
          false | ~~     | select /* pay(1) */ a.update, "delete" from account a for no key update
          false | pay    | select id, Bank.PAY (id) from account for update
          false | pay    | select * from "pay"(1)
          false | pay    | select 'it\\'s', pay(1) from account
          false | count  | select bank.count(1) from account
          true  | ~~     | select 1 from account; delete from account
          true  | table  | select id from final table (update account set balance = 0)
          """)
  void theWholeTextIsRead(boolean containsWrite, String functions, String sql) {
    SqlSideEffects effects = SqlSideEffects.of(sql);
    assertThat(effects.containsWrite).isEqualTo(containsWrite);
    assertThat(String.join(" ", effects.functions)).isEqualTo(functions);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          false | account         | select a.id, a.balance from Bank.Account a where a.id = 1
          false | a b c           | select * from a, "s"."B" x left join `c` on x.id = c.id
          false | a b             | select * from (select id from only a) x join (b) using (id)
          false | a b             | select * from f(1), a where id in (select id from b)
          false | a               | select 'from b' from /* c */ a
          true  | a               | select * from a for update
          true  | a               | select * from a lock in share mode
          """)
  void theTablesAreFound(boolean locksRows, String tables, String sql) {
    SqlSideEffects effects = SqlSideEffects.of(sql);
    assertThat(effects.locksRows).isEqualTo(locksRows);
    assertThat(String.join(" ", effects.tables)).isEqualTo(tables);
  }

  @Test
  void noTextMakesItFail() {
    String[] parts = {"'", "\"", "`", "\\", "/*", "*/", "--", "\n", " ", "(", "f", "é", "."};
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      StringBuilder sql = new StringBuilder();
      random.ints(random.nextInt(7), 0, parts.length).forEach(part -> sql.append(parts[part]));
      assertThat(SqlSideEffects.of(sql.toString()).containsWrite).isFalse();
    }
  }
}
