package dev.lockweave.instrumentation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.Child;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Calls by RMI between two JVMs. A client that took the lock would find its server busy. */
@Tag("all")
class RemoteStubsIT {
  @RegisterExtension static final TestApps APPS = new TestApps();

  private static final String RULE =
      "{method: '~RemoteCalls.Bank#transfer', name: transfer, key: 'args[0]', wait: 0s}";
  private static final String WARNING = "They run without a lock unless the server has the agent";

  @Test
  void theServerTakesTheLockWhateverTheClientPutsBeforeItsStub() {
    try (var server = APPS.jvm().rules(APPS.rules(RULE)).start()) {
      for (String serve : new String[] {"RemoteCalls.serve", "RemoteCalls.serveProxy"}) {
        try (var client = clientOf(server.ask(serve))) {
          assertThat(client.ask("RemoteCalls.call")).isEqualTo("[transfer:a]");
          assertThat(client.ask("RemoteCalls.callByReference")).isEqualTo("[transfer:b]");
          assertThat(client.ask("RemoteCalls.callByProxy")).isEqualTo("[transfer:c]");
        }
      }
    }
  }

  @Test
  void theClientSaysOnceThatItLeavesTheLockToItsServer() {
    try (var server = APPS.jvm().start();
        var client = clientOf(server.ask("RemoteCalls.serve"))) {
      assertThat(client.ask("RemoteCalls.callLocally")).isEqualTo("[transfer:d]");
      assertThat(client.ask("RemoteCalls.call")).isEqualTo("[]");
      assertThat(client.ask("RemoteCalls.callByProxy")).isEqualTo("[]");

      client.closeInput().awaitSuccess();
      assertThat(client.stderr())
          .filteredOn(line -> line.contains(WARNING))
          .singleElement()
          .asString()
          .contains("WARN", "RemoteCalls$Bank#transfer(String)");
    }
  }

  private static Child clientOf(String stub) {
    return APPS.jvm().property("stub", stub).rules(APPS.rules(RULE)).start();
  }
}
