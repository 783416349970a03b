package dev.lockweave.hosts;

import static dev.lockweave.hosts.BankFixture.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.acme.trouble.NettyPausingLoader;
import com.acme.trouble.TroubledBank;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.DatabaseServer;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The application uses up a resource for three seconds, and then the whole agent works again. */
@Tag("all")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ShortagesIT {
  private static final String EXHAUSTED = "was exhausted";

  @AutoClose private final BankFixture bank = new BankFixture();
  @AutoClose private final DatabaseServer database = PostgresServer.start();
  private int accounts;

  @ParameterizedTest
  @ValueSource(strings = {"redis", "database"})
  void theHeapIsFullForAWhile(String store) throws IOException {
    Jvm jvm = troubledBank(store).fullSpeed().options("-XX:+UseG1GC", "-Xmx48m");
    try (Child app = jvm.start()) {
      eventually().until(() -> app.ask("post 0").equals("posted"));

      assertThat(app.ask("trouble-heap")).isEqualTo(EXHAUSTED);

      assertRecovers(app, jvm, store);
    }
  }

  @Test
  void theHeapIsFullWhileTheRedisClientsClassesAreInitialised() throws IOException {
    Jvm jvm =
        troubledBank("redis")
            .options("-XX:+UseG1GC", "-Xmx48m", "-Xshare:off")
            .property("java.system.class.loader", NettyPausingLoader.class.getName())
            .args("trouble-heap-while-connecting");
    try (Child app = jvm.fullSpeed().start()) {
      assertThat(app.nextLine()).isEqualTo(EXHAUSTED);

      assertRecovers(app, jvm, "redis");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"redis", "database"})
  void noFileCanBeOpenedAtTheStart(String store) throws IOException {
    Jvm jvm = troubledBank(store).maxOpenFiles(128).args("trouble-files");
    try (Child app = jvm.start()) {
      assertThat(app.nextLine()).isEqualTo(EXHAUSTED);

      assertRecovers(app, jvm, store);
    }
  }

  @Test
  void thereIsNoDirectMemoryAtTheStart() throws IOException {
    Jvm jvm =
        troubledBank("redis").options("-XX:MaxDirectMemorySize=32m").args("trouble-direct-memory");
    try (Child app = jvm.start()) {
      assertThat(app.nextLine()).isEqualTo(EXHAUSTED);

      assertRecovers(app, jvm, "redis");
    }
  }

  private Jvm troubledBank(String store) {
    String settings = store.equals("redis") ? bank.redis.url() : database.store();
    String rules = bank.rules().replaceFirst("store: .*", "store: " + settings);
    return Jvm.main(TroubledBank.class).rules(rules + "watchdog: 6s\n");
  }

  /**
   * Each step needs another of the agent's threads: the store's, the renewer, the rules', the
   * log's.
   */
  private void assertRecovers(Child app, Jvm jvm, String store) throws IOException {
    String account = "account" + ++accounts;
    Files.writeString(jvm.rulesFile(), "log: debug\n", StandardOpenOption.APPEND);
    eventually()
        .untilAsserted(
            () -> assertThat(app.ask("enter " + account)).as("%s", app).isEqualTo("inside"));
    assertThat(app.ask("post " + account)).isEqualTo(BankFixture.BUSY);
    if (store.equals("redis")) {
      bank.awaitRenewal(account);
    } else {
      String row = "lockweave_locks WHERE lock_key = '" + BankFixture.key(account) + "'";
      Supplier<String> expiry = () -> database.sql("SELECT expires_at FROM " + row).get(0);
      String before = expiry.get();
      eventually().until(() -> !expiry.get().equals(before));
    }
    app.awaitErrorLine("Reloaded");
  }
}
