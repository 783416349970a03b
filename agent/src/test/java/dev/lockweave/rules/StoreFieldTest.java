package dev.lockweave.rules;

import static dev.lockweave.rules.SampleRules.mistakes;
import static dev.lockweave.rules.SampleRules.onlyMistake;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.host.Log;
import dev.lockweave.store.StoreSettings;
import dev.lockweave.store.StoreSettings.StoreKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StoreFieldTest {
  private static final String REDISSON =
      """
      sentinelServersConfig:
        sentinelAddresses: ["redis://a:26379", "redis://b:26379"]
        masterName: ${NO_SUCH_VARIABLE:-main}
        clientName: null
        timeout: 3000
      codec: !<org.redisson.codec.JsonJacksonCodec> {}
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "local,LOCAL",
    "redis://cache,REDIS",
    "rediss://u:p%40ss-word@[::1]:6380/2,REDIS",
    "jdbc:postgresql://db/app,JDBC",
    "'{quorum: [redis://a, redis://b, redis://a:1]}',QUORUM"
  })
  void theFormOfTheFieldSaysWhichStoreItIs(String written, StoreKind kind) {
    assertThat(RulesFile.parse("store: " + written).store)
        .extracting("kind", "timeout", "replicas")
        .containsExactly(kind, Duration.ofSeconds(2), StoreSettings.AUTO_REPLICAS);
  }

  @Test
  void theFieldsBesideTheUrlAreRead() throws IOException {
    Path jar = Files.createFile(folder.resolve("db.jar"));

    assertThat(
            read(
                "{url: REDIS://Cache, username: app, password: 0071234, timeout: 1s, replicas: 2}"))
        .extracting("urls", "username", "password", "timeout", "replicas", "folder")
        .containsExactly(
            List.of("redis://Cache"), "app", "0071234", Duration.ofSeconds(1), 2, folder);
    assertThat(read("{url: 'jdbc:mysql:db', driver: db.jar, password: }"))
        .extracting("driver", "password")
        .containsExactly(jar, null);
  }

  @Test
  void redissonIsTheSameAsAMapABlockAndAFile() throws IOException {
    Files.writeString(folder.resolve("redisson.yaml"), REDISSON);
    Map<String, Object> meant =
        Map.of(
            "sentinelServersConfig",
            Map.of(
                "sentinelAddresses", List.of("redis://a:26379", "redis://b:26379"),
                "masterName", "main",
                "timeout", "3000"),
            "codec",
            Map.of("class", "org.redisson.codec.JsonJacksonCodec"));

    assertThat(read("\n  redisson:\n" + REDISSON.indent(4)).redisson).isEqualTo(meant);
    assertThat(read("\n  redisson: |\n" + REDISSON.indent(4)).redisson).isEqualTo(meant);
    assertThat(read("{redisson: redisson.yaml}").redisson).isEqualTo(meant);
  }

  @Test
  void aMistakeInRedissonsYamlHasItsOwnFileAndLine() throws IOException {
    String wrong = "singleServerConfig:\n  address: ${NO_SUCH_VARIABLE}\n";
    Files.writeString(folder.resolve("redisson.yaml"), wrong);

    assertThat(mistakes(() -> read("{redisson: redisson.yaml}")).get(0))
        .startsWith("redisson.yaml:2:");
    assertThat(mistakes(() -> read("\n  redisson: |\n" + wrong.indent(4))).get(0))
        .startsWith("r.yaml:4:");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          localhost:6379                                  | redis://127.0.0.1:6379
          redis://cache:99999                             | redis://host:port
          redis://a:1,b:2                                 | Several servers
          {timeout: 1s}                                   | exactly one of
          {url: local, redisson: {singleServerConfig: {}}}| exactly one of
          {url: redis://a, timeout: 0}                    | longer than 0
          {url: local, replicas: 1}                       | for Redis only
          jdbc:oracle:thin:app@db:1521/a                  | must start with jdbc:postgresql:
          {url: 'jdbc:mysql:db', driver: nowhere.jar}      | There is no file
          {quorum: [redis://a, redis://b]}                | at least three
          {quorum: [redis://a, redis://b, redis://A:6379/1]} | one server twice
          {redisson: {singleServerConfig: {}}}            | cannot be used: address is missing
          {redisson: nowhere.yaml}                        | There is no file
          {redisson: {clusterServerConfig: {}}}           | Did you mean 'clusterServersConfig'?
          """)
  void aWrongStoreSaysWhy(String store, String cause) {
    assertThat(onlyMistake("store: " + store)).startsWith("lock-rules.yaml:1:").contains(cause);
  }

  @Test
  void aStoreRefusesTypesThatItCannotKeep() {
    String rules =
        "\nrules: [{method: a.B#c, type: fair}, {method: a.B#d, type: once, window: 1s}]";

    assertThat(onlyMistake("store: jdbc:mysql:dba" + rules))
        .contains("jdbc store cannot keep a fair");
    assertThat(onlyMistake("store: {quorum: [redis://a, redis://b, redis://c]}" + rules))
        .contains("quorum store cannot keep a fair");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "redis://:%s@cache",
        "redis://%s@cache",
        "redis://app:%s@cache",
        "{url: redis://cache, password: %s}",
        "jdbc:postgresql://db/a?password=%s&ssl=true",
        "jdbc:mysql://(host=db,password=%s)/a",
        "{quorum: [redis://a, redis://b, 'redis://:%s@c']}",
        "{redisson: {singleServerConfig: {address: 'redis://c', sslKeystorePassword: %s}}}",
        "{redisson: {clusterServersConfig: {nodeAddresses: ['redis://:%s@c']}}}"
      })
  void everyPasswordIsConcealed(String store) {
    String password = UUID.randomUUID().toString();
    RulesFile.parse("store: " + store.formatted(password));

    assertThat(Log.scrub("Denied: " + password)).isEqualTo("Denied: ***");
  }

  @Test
  void anEscapedPasswordIsConcealedInBothSpellings() {
    RulesFile.parse("store: redis://:open%2Fsesame+1@cache");

    assertThat(Log.scrub("open%2Fsesame+1 open/sesame+1")).isEqualTo("*** ***");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "redis//app:%s@cache",
        "redis://:%s@cache:port",
        "{url: local, password:%s}",
        "{url: local, pasword: %s}",
        "{url: local, password: first-half,%s}",
        "{url: local, password: *%s}",
        "{url: local, password: !%s}",
        "{url: local, password: !%s!a}",
        "{url: local, password: \"%s}",
        "\n  url: local\n  password: #%s",
        "\n  url: local\n  password: a: %s",
        "{redisson: 'redis://:%s@cache'}",
        "{redisson: 'password: *%s'}",
        "{url: local, password: '${%s'}"
      })
  void noMistakeQuotesAPassword(String store) {
    String password = "p" + UUID.randomUUID().toString().replace("-", "");

    assertThat(mistakes("store: " + store.formatted(password)).toString()).doesNotContain(password);
  }

  private StoreSettings read(String store) throws IOException {
    return RulesFile.read(Files.writeString(folder.resolve("r.yaml"), "store: " + store)).store;
  }
}
