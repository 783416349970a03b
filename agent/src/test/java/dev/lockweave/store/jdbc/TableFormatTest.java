package dev.lockweave.store.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The table is a protocol between releases. */
class TableFormatTest {
  @ParameterizedTest
  @ValueSource(strings = {"jdbc:postgresql:", "jdbc:mysql:"})
  void theTableIsTheOneInTheManual(String url) throws IOException {
    SqlDialect dialect = SqlDialect.of(url);
    String manual = Files.readString(Project.file("docs/stores.md")).replaceAll("\\s+", " ");

    assertThat(manual.contains(dialect.createTable() + ";")).as(dialect.createTable()).isTrue();
  }

  @Test
  void rowsKeepTheirIds() {
    assertThat(new RowId(RowId.LOCK, "库存😀").id)
        .isEqualTo("L7bd3add1e0d350eb0e1bcfe016d46708c3a2bfcb5dadda2917ae33a653fb282d");
    assertThat(new RowId(RowId.LOCK, "k".repeat(2048)).id)
        .isEqualTo("L1c536490a388d00ce0fe6408cb266a3cf8122c8b1d139dbcf50acfeb44225f75");
    assertThat(new RowId(RowId.LOCK, "k".repeat(2049)).id)
        .isEqualTo("Lf1f95bc38ccbcb20c4240b850bd5bb01f0bc42dbb9b1d2946605f2387f0bd08d");
    assertThat(new RowId(RowId.NODE, "all:n1").id)
        .isEqualTo("Nd34836b686553d8f7f820ef13873f72ebc1b92609f5684cfd7a0ec83647326aa");
    assertThat(RowId.EVICTIONS.id)
        .isEqualTo("Ee3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
  }
}
