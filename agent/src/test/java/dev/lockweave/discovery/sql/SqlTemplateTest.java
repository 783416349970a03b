package dev.lockweave.discovery.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlTemplateTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          select a1 from t2 where id = 17 and x > -2.5 => select a1 from t2 where id = ? and x > ?
          update t set n = n-1, s = 'it''s' where b = true => update t set n = n-?, s = ? where b = ?
          select 1 from t where s = 'it\\'s' and u = 'x' => select ? from t where s = ? and u = ?
          select a from t where p = 'C:\\' => select a from t where p = ?
          select "a" from "t" where s = "bob" => select "a" from "t" where s = ?
          select a from "t" join u on u.a = "t".a => select a from "t" join u on u.a = "t".a
          insert into "t" ("a", "b") values ("x", lower("y")) => insert into "t" ("a", "b") values (?, lower(?))
          select a /* user 7 */ from t -- token 9 => select a from t
          select a from t where d = DATE '2024-02-29' or n = N'x' => select a from t where d = ? or n = ?
          select a from t where s = $q$it's$q$ and h = 0xFF => select a from t where s = ? and h = ?
          select cast(a as varchar(20)) from t where b is true => select cast(a as varchar(20)) from t where b is true
          """)
  void takesOutEveryValue(String sql, String template) {
    assertThat(SqlTemplate.of(sql).text()).isEqualTo(template);
  }

  @Test
  void keepsLiteralsAndParametersInOrder() {
    assertThat(SqlTemplate.of("update t set a = ?, b = 'x?' where c = -7 and d = ?").values())
        .containsExactly(null, "x?", new BigDecimal(-7), null);
  }

  @Test
  void showsNoPartOfAnyQuotedText() {
    var random = new Random(16);
    String[] pieces = {"SECRET", "''", "\"", "--", "/*", "*/", "?", " ", "\\\\", "\\'", "$$", "\n"};
    try (var parser = new SqlParser()) {
      for (int i = 0; i < 500; i++) {
        Supplier<String> text =
            () ->
                random
                    .ints(5, 0, pieces.length)
                    .mapToObj(index -> pieces[index])
                    .collect(Collectors.joining("", "'", "'"));
        String verb = random.nextBoolean() ? "select a from t where" : "frobnicate";
        String sql = verb + " b = " + text.get() + " and c in (" + text.get() + ")";

        assertThat(parser.parse(SqlTemplate.of(sql)).text).as(sql).doesNotContain("SECRET");
      }
    }
  }
}
