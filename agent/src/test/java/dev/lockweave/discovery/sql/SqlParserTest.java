package dev.lockweave.discovery.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlParserTest {
  private static final SqlParser PARSER = new SqlParser();

  @AfterAll
  static void close() {
    PARSER.close();
  }

  private static ParsedSql parse(String sql) {
    return PARSER.parse(SqlTemplate.of(sql));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          select * from `Shop`.`Stock` s where s.sku = ? and 3 = s.site => stock {sku=[0], site=[1]}
          select [a] from [dbo].[Stock] with (updlock) where [sku] = ? => stock {sku=[0]}
          select a from t where id in (?, ?) and kind = ? => t {id=[0, 1], kind=[2]}
          select a from t where id in (?) => t {id=[0]}
          select a from t where (a = ? or b = ?) and (lower(c) = lower(?)) => t {c=[2]}
          select 1 from t join u on t.a = u.a where u.b = ? => t {} u {b=[1]}
          select exists(select 1 from t where a = ?) => t {a=[1]}
          select count(0) from (select a from t where b = ?) x => t {b=[1]}
          update t set a = ? where id = ?; update u set a = ? where id = ?; => t {id=[1]} u {id=[3]}
          update t set a = ?, b = b + 1 where id = ? limit 1 => t {id=[2]}
          """)
  void findsWhichRowsAStatementIsAbout(String sql, String expected) {
    assertThat(
            parse(sql).accesses.stream()
                .map(table -> table.table + " " + table.equalities)
                .collect(Collectors.joining(" ")))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select a from t where id = ? for update",
        "select a from t where id = ? FOR UPDATE OF t NOWAIT",
        "select a from t where id = ? for update wait 5",
        "select a from t where id = ? limit 1 for no key update skip locked",
        "select a from t where id = ? lock in share mode",
        "select a from t with (updlock, rowlock) where id = ?",
      })
  void knowsEachDatabasesRowLock(String sql) {
    assertThat(parse(sql).locksRows).isTrue();
    assertThat(parse(sql).accesses).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          insert into t (a) values (?) => false
          insert into t (a, b) values (?, ?), (?, ?) => false
          insert into t (a) values (?), (?) => false
          insert into t set a = ? => false
          insert ignore into t (a) values (?) => true
          insert into t (a) values (?) on duplicate key update a = a => true
          insert into t (a) values (?) on conflict (a) do nothing => true
          """)
  void readsEachFormOfInsert(String sql, boolean handlesConflict) {
    TableAccess insert = parse(sql).accesses.get(0);

    assertThat(insert.assignments.get("a").slot).isZero();
    assertThat(insert.handlesConflict()).isEqualTo(handlesConflict);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select a from t where b like concat('%', \"secret\", '%')",
        "select \"secret\" as source, a from t where \"secret\" = b",
        "update t set a = ifnull(a, \"secret\") where find_in_set(\"secret\", b)",
        "select a from t #secret",
        "select a from t // secret",
        "select a /* outer /* inner */ secret */ from t",
        "select a from t where b = $v1$secret$v1$",
        "select a from t where b = Q'[it's secret, isn't it]'",
        "select a from t where b = char(4711)",
      })
  void showsNoValueInAnyDatabasesSpelling(String sql) {
    assertThat(parse(sql).text).doesNotContain("secret", "4711");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select \"balance\" from \"account\" where \"id\" = ?",
        "update account set \"order\" = ? where \"key\" = ?",
        "select serial# from #sessions where id = ?",
      })
  void showsWhatCanOnlyBeAName(String sql) {
    assertThat(parse(sql).text).isEqualTo(sql);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{call pay(?)}", "select from where", "frobnicate the table"})
  void saysWhatItDoesNotUnderstand(String sql) {
    assertThat(parse(sql).isUnderstood).isFalse();
  }
}
