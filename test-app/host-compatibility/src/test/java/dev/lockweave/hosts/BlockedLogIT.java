package dev.lockweave.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.trouble.TroubledBank;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Nobody reads the JVM's standard error, or its metrics. */
class BlockedLogIT {
  @AutoClose private final BankFixture bank = new BankFixture();

  @Test
  void locksAreRenewedWhileAWarningCannotBeWrittenAndAScraperHangs() throws IOException {
    int metrics = Ports.free();
    try (Child app = startWithFullPipe("metrics: " + metrics);
        Socket scraper =
            BankFixture.eventually()
                .ignoreExceptions()
                .until(() -> connect(metrics), Socket::isConnected)) {
      scraper.getOutputStream().write("GET /metr".getBytes(StandardCharsets.US_ASCII));
      assertThat(app.ask("enter 1")).isEqualTo("inside");

      bank.awaitRenewal("1");
      assertThat(app.ask("post 1")).isEqualTo(BankFixture.BUSY);
      assertThat(app.ask("post 2")).isEqualTo("posted");
      assertThat(app.stderr()).noneMatch(line -> line.contains("warn-hold"));

      app.resumeReadingErrors();
      app.awaitErrorLine("longer than warn-hold");
    }
  }

  @Test
  void theJvmStillExits() {
    try (Child app = startWithFullPipe("")) {
      assertThat(app.ask("post 1")).isEqualTo("posted");

      app.closeInput();

      BankFixture.eventually().until(() -> !app.isAlive());
    }
  }

  @Test
  void aLineThatIsLoggedDuringTheExitIsWritten() {
    Child app = BankFixture.plain().rules(rules("")).run();

    assertThat(app.stderr()).anyMatch(line -> line.contains("com.acme.NeverLoaded"));
  }

  private Child startWithFullPipe(String settings) {
    Child app = Jvm.main(TroubledBank.class).rules(rules(settings)).start();
    app.stopReadingErrors();
    assertThat(app.ask("trouble-stderr")).isEqualTo("writing");
    return app;
  }

  /** The rule that matches nothing is logged when the JVM exits. */
  private String rules(String settings) {
    return bank.rules()
        + """
            warn-hold: 500ms
          - method: com.acme.NeverLoaded#run
        watchdog: 6s
        """
        + settings;
  }

  private static Socket connect(int port) throws IOException {
    return new Socket(InetAddress.getLoopbackAddress(), port);
  }
}
