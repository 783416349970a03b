package dev.lockweave.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.transactions.ForkedJUnit;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** A JVM that runs the JUnit tests of {@code com.acme.persistence}, one at a time. */
record Node(Child process, List<String> tests) implements AutoCloseable {
  private static final String PACKAGE = "com.acme.persistence.";

  static String rules(String store) {
    return """
        store: %s
        rules:
          - method: [com.acme.persistence.Locked#run, com.acme.persistence.Locked#runWith]
            name: account
            key: id
            wait: 60s
            warn-hold: 2s
          - {method: com.acme.persistence.jpa.Account#depositUnderLock, name: account, key: this.id}
          - method: com.acme.persistence.Locked#isFree
            name: account
            key: id
            wait: 0s
            on-busy: {return: false}
          - method: com.acme.persistence.Locked#runUntilReturn
            key: id
            wait: 60s
            release: on-return
          - {method: com.acme.persistence.Locked#dedupe, type: dedupe, key: id, window: 10m}
        """
        .formatted(store);
  }

  static Jvm jvm(Provider provider, List<String> classes) throws IOException {
    return provider
        .jvm()
        .property("redis", Servers.REDIS.port())
        .property("POSTGRES", Servers.POSTGRES.url())
        .property("MARIADB", Servers.MARIADB.url())
        .args(classes.stream().map(PACKAGE::concat).toArray());
  }

  static Node of(Child process) {
    String line = process.awaitLine(ForkedJUnit.TESTS).replace(PACKAGE, "");
    return new Node(process, Stream.of(line.split(" ")).skip(1).toList());
  }

  void start(String test) {
    process.send(PACKAGE + test);
  }

  void assertPassed(String test) {
    assertThat(process.awaitLine(ForkedJUnit.RESULT))
        .as(() -> test + " in " + process)
        .isEqualTo(ForkedJUnit.PASSED);
  }

  void assertPasses(String test) {
    start(test);
    assertPassed(test);
  }

  @Override
  public void close() {
    process.close();
  }
}
