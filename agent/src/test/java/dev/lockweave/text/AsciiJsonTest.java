package dev.lockweave.text;

import static org.assertj.core.api.Assertions.assertThat;

import com.grack.nanojson.JsonParser;
import com.grack.nanojson.JsonParserException;
import com.grack.nanojson.JsonWriter;
import org.junit.jupiter.api.Test;

class AsciiJsonTest {

  @Test
  void everyCharacterIsWrittenAsAsciiAndReadsBack() throws JsonParserException {
    StringBuilder text = new StringBuilder("</a>\uD83D\uDD12");
    for (char c = 0; c < Character.MIN_SURROGATE; c++) {
      text.append(c);
    }

    String json = Printable.ascii(JsonWriter.string(text.toString()));

    assertThat(json.chars()).allMatch(c -> c >= ' ' && c <= '~');
    assertThat(JsonParser.any().from(json)).isEqualTo(text.toString());
  }
}
