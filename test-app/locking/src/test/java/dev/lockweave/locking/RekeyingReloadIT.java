package dev.lockweave.locking;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.app.PaymentApp;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** A reload is judged on the methods that its rules match, and its safe part applies. */
class RekeyingReloadIT {
  private static final String PAY = "{method: APP.Pay#pay}";
  private static final String REFUNDS = "{method: 'APP.Refunds#*', name: refunds, key: id}";

  @Test
  void aHarmfulRuleGoesWhileAMovedRuleAndASplitOneStay() throws IOException {
    String harmful = "{method: APP.Refunds#refund, name: harmful, key: id.nothing}";
    Jvm jvm = Jvm.main(PaymentApp.class).rules(file(PAY, REFUNDS, harmful));
    try (Child app = jvm.start()) {
      assertThat(app.ask("1")).isEqualTo("LockKeyException");

      Files.writeString(
          jvm.rulesFile(),
          file(
              "{method: APP.PayImpl#pay}",
              "{method: APP.Refunds#refund, name: refunds, key: id}",
              "{method: APP.Refunds#cancel, name: cancels, key: id}"));
      app.awaitErrorLine("Applied only part of");

      assertThat(app.ask("2")).isEqualTo("refunded 2");
      assertThat(app.stderr())
          .filteredOn(line -> line.contains("would be keyed differently"))
          .satisfiesExactlyInAnyOrder(
              line -> assertThat(line).contains("'com.acme.app.PaymentApp.Pay#pay'"),
              line -> assertThat(line).contains("'refunds'"));
      assertThat(app.stderr())
          .filteredOn(line -> line.contains("Removed rule") || line.contains("Added rule"))
          .singleElement()
          .asString()
          .contains("Removed rule 'harmful'");
    }
  }

  @Test
  void aRuleCanMoveToTheImplementationIfItsKeyStaysTheSame() throws IOException {
    Jvm jvm =
        Jvm.main(PaymentApp.class).rules(file("{method: APP.Pay#pay, name: pay, key: 'args[0]'}"));
    try (Child app = jvm.start()) {
      app.ask("1");

      Files.writeString(
          jvm.rulesFile(), file("{method: APP.PayImpl#pay, name: pay, key: paymentId}"));

      assertThat(app.awaitErrorLine(" rule 'pay'")).contains("Removed");
      assertThat(app.awaitErrorLine(jvm.rulesFile().toString())).contains("Reloaded");
    }
  }

  private static String file(String... rules) {
    return "store: local\nrules:\n- "
        + String.join("\n- ", rules).replace("APP", PaymentApp.class.getName())
        + "\n";
  }
}
