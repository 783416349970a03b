package dev.lockweave.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EachTest {
  @Test
  void valuesAndCollectionsGiveDistinctKeysInOneOrder() {
    TestCall call = TestCall.with("from", 2, "to", 1L, "more", new long[] {3, 1});
    assertThat(call.each("from", "to", "more")).containsExactly("s:1", "s:2", "s:3");
    assertThat(call.each("more", "[to, from]")).containsExactly("s:1", "s:2", "s:3");
  }

  @Test
  void aValueGivesTheSameKeyAsASinglePart() {
    for (Object value :
        List.of("a:b%", 1.50, "x".repeat(2000), new byte[] {1}, Path.of("a", "b"))) {
      String key = "s:" + TestCall.with("v", value).key("v");
      assertThat(TestCall.with("v", value).each("v", "[v]")).containsExactly(key);
    }
  }

  @Test
  void valuesThatAStoreCannotTellApartGiveOneKey() {
    List<String> halves = List.of("a\ud83d库", "a\ude00库", "a?库", "a😀");
    assertThat(TestCall.with("v", halves).each("v")).containsExactly("s:a?库", "s:a😀");
  }

  @Test
  void noValuesGiveNoKeys() {
    assertThat(TestCall.with("ids", List.of()).each("ids")).isEmpty();
  }

  @Test
  void aNullOrAMapFailsTheCall() {
    assertThatThrownBy(() -> TestCall.with("v", null).each("v")).hasMessageContaining("is null");
    assertThatThrownBy(() -> TestCall.with("v", Arrays.asList(1, null)).each("v"))
        .hasMessageContaining("contains a null");
    assertThatThrownBy(() -> TestCall.with("v", Map.of()).each("v"))
        .hasMessageContaining(".keySet()");
  }

  @Test
  void tenThousandValuesAreTheMost() {
    TestCall call = TestCall.with("ids", IntStream.range(0, 10_000).toArray());
    assertThat(call.each("ids")).hasSize(10_000);
    assertThatThrownBy(() -> call.each("ids", "-1")).hasMessageContaining("more than 10,000");
    List<Integer> huge = Collections.nCopies(Integer.MAX_VALUE, 1);
    assertThatThrownBy(() -> TestCall.with("ids", huge).each("ids"))
        .hasMessageContaining("more than 10,000");
  }
}
