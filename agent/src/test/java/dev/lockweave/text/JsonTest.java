package dev.lockweave.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class JsonTest {
  @Test
  void anyTextStaysOneAsciiString() {
    assertThat(Json.of(Json.object("a\"", List.of(1, true, "\\\n库"), "b", null)))
        .isEqualTo("{\"a\\\"\":[1,true,\"\\\\\\u000a\\u5e93\"],\"b\":null}");
  }
}
