package dev.lockweave.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JdbcUrlsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          jdbc:postgresql://db:5432/bank?password=secret  | jdbc:postgresql://db:5432/bank
          jdbc:sqlserver://db;password=secret             | jdbc:sqlserver://db
          jdbc:db2://db:50000/bank:password=secret;       | jdbc:db2://db:50000/bank:password
          jdbc:mysql://address=(password=secret)/bank     | jdbc:mysql://address
          jdbc:mysql://me:secret@db/bank                  | jdbc:mysql:@db/bank
          jdbc:oracle:thin:me/secret@db:1521:bank         | jdbc:oracle:@db:1521:bank
          jdbc:oracle:thin:me/sec=ret@db:1521:bank        | jdbc:oracle:
          jdbc:postgresql://db/bank?password=very@secret  | jdbc:postgresql:
          """)
  void noPasswordSurvives(String url, String expected) {
    assertThat(JdbcUrls.withoutCredentials(url)).isEqualTo(expected);
  }
}
