package dev.lockweave.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.lockweave.harness.Project;
import dev.lockweave.host.Log;
import dev.lockweave.lock.OnLost;
import dev.lockweave.store.LockType;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.everit.json.schema.Schema;
import org.everit.json.schema.loader.SchemaLoader;
import org.json.JSONArray;
import org.json.JSONObject;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.yaml.snakeyaml.Yaml;

/** Keeps the JSON Schema in step with the parser. */
class SchemaTest {
  private static JSONObject json;
  private static Schema schema;

  @BeforeAll
  static void load() throws IOException {
    json = new JSONObject(Files.readString(Project.file("agent/lock-rules.schema.json")));
    schema = SchemaLoader.load(json);
  }

  @Test
  void itHasTheParsersFields() {
    assertThat(fields("")).hasSameElementsAs(SettingsReader.NAMES);
    assertThat(fields("/definitions/log")).hasSameElementsAs(SettingsReader.LOG_NAMES);
    assertThat(fields("/definitions/store")).hasSameElementsAs(StoreReader.NAMES);
    assertThat(fields("/definitions/fields")).hasSameElementsAs(RuleFields.NAMES);
    assertThat(fields("/definitions/adoption")).hasSameElementsAs(AdoptionRule.NAMES);
  }

  @Test
  void itHasTheParsersWords() {
    Map<String, Enum<?>[]> words =
        Map.of(
            "fields/properties/type", LockType.values(),
            "fields/properties/on-outage", OnOutage.values(),
            "fields/properties/on-lost", OnLost.values(),
            "fields/properties/release", ReleaseMode.values(),
            "fields/properties/mode", RuleMode.values(),
            "level", Log.Level.values());

    words.forEach(
        (path, constants) ->
            assertThat(((JSONArray) json.query("/definitions/" + path + "/anyOf/0/enum")).toList())
                .isEqualTo(Arrays.stream(constants).map(Keywords::of).toList()));
  }

  @Test
  void itsDefaultsAreTheParsers() {
    int compared = 0;
    for (String field : RuleFields.NAMES) {
      Object stated = json.optQuery("/definitions/fields/properties/" + field + "/default");
      if (stated != null) {
        assertThat(SampleRules.rule(field + ": " + stated)).as(field).isEqualTo(SampleRules.rule());
        compared++;
      }
    }
    assertThat(compared).isEqualTo(8);
  }

  @Test
  void bothJudgeEveryValueOfEveryRuleFieldAlike() {
    List<String> values =
        List.of(
            "0",
            "3",
            "3s",
            "3 s",
            "1.5m",
            "PT3S",
            "forever",
            "auto",
            "skip",
            "soon",
            "[]",
            "{}",
            "{throw: a.Busy}",
            "{return: null}",
            "{retry: 1}",
            "{status: 409}",
            "{status: 399}",
            "{status: 600}",
            "{status: busy}",
            "{status: }",
            "'${NO_SUCH_VARIABLE:-}'");
    for (String field : List.of("wait", "lease", "on-busy", "warn-wait", "warn-hold", "mode")) {
      for (String value : values) {
        String yaml = SampleRules.withRule(field + ": " + value);
        assertThat(fitsSchema(yaml)).as(yaml).isEqualTo(parses(yaml) || value.contains("$"));
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | store: local;x-a: &a {wait: 0};rules: [{<<: *a, method: a.B.c, key: [a, b]}]
          true  | store: {url: redis://a, password: '', timeout: 1s, replicas: 1};prefix: ''
          true  | store: {quorum: [redis://a, redis://b, redis://c]};log: debug;metrics: 9464
          true  | store: {redisson: {singleServerConfig: {address: redis://h}}};log: {file: a};metrics: 0.0.0.0:1
          true  | store: local;rules: [{method: ['a.*#b(int)'], name: n, type: semaphore, permits: 2}]
          true  | store: local;defaults: {type: once, window: 1m};user: a.B.c();watchdog: 1s;rules:
          true  | store: local;rules: [{annotation: a.B, replaces: a.C#d, exact-key: k, wait: '{t}s'}]
          false | store: local;rules: [{annotation: a.B, wait: soon}]
          false | store: local;rules: [{annotation: a.B, method: a.B#c}]
          true  | store: local;user: {mvel: a.B.c()};rules: [{method: a.B#c, key: [a, {mvel: b}], when: {mvel: c}}]
          true  | store: local;rules: [{method: a.B#c, each: {mvel: b}, on-busy: {return: {mvel: c}}}]
          true  | store: local;rules: [{annotation: a.B, key: {mvel: b}}]
          false | store: local;rules: [{method: a.B#c, key: {spel: b}}]
          false | store: local;rules: [{method: a.B#c, key: {mvel: ''}}]
          false | store: local;rules: [{method: a.B#c, key: {mvel: a, b: c}}]
          false | rules: []
          false | store: localhost
          false | store: {timeout: 1s}
          false | store: {quorum: [redis://a]}
          false | store: local;rule: []
          false | store: local;watchdog: 30
          false | store: local;defaults: {method: a.B#c}
          false | store: local;rules: [{name: a}]
          false | store: local;rules: [{method: reserve}]
          false | store: local;rules: [{method: a.B#c, key: a, each: b}]
          false | store: local;rules: [{method: a.B#c, key: }]
          """)
  void bothJudgeWholeFilesAlike(boolean valid, String lines) {
    String yaml = lines.replace(';', '\n');

    assertThat(List.of(fitsSchema(yaml), parses(yaml))).containsOnly(valid);
  }

  private static Set<String> fields(String path) {
    return ((JSONObject) json.query(path + "/properties")).keySet();
  }

  private static boolean fitsSchema(String yaml) {
    Object document = toJson(new Yaml().load(yaml));
    return catchThrowable(() -> schema.validate(document)) == null;
  }

  /** The library's own conversion drops the fields that are null. */
  private static Object toJson(Object value) {
    if (value instanceof Map<?, ?> map) {
      JSONObject object = new JSONObject();
      map.forEach((name, field) -> object.put(name.toString(), toJson(field)));
      return object;
    }
    return value instanceof List<?> list
        ? new JSONArray(list.stream().map(SchemaTest::toJson).toList())
        : JSONObject.wrap(value);
  }

  private static boolean parses(String yaml) {
    return catchThrowable(() -> RulesFile.parse(yaml)) == null;
  }
}
