package dev.lockweave.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.acme.tomcat.TomcatHost;
import dev.lockweave.LockBusyException;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jdk;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Project;
import jakarta.annotation.PostConstruct;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.UnaryOperator;
import org.apache.catalina.startup.Tomcat;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("all")
class TomcatIT {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @AutoClose private final BankFixture bank = new BankFixture();

  @Test
  void withoutTheAgentCallsInAWarOverlap() throws IOException {
    try (Child tomcat = tomcat().start()) {
      BankFixture.assertOverlaps(tellerAt(tomcat.nextLine()), tomcat);
    }
  }

  /** A busy answer here means that the servlet caught the exception from its own api jar. */
  @ParameterizedTest
  @EnumSource(names = {"CURRENT", "JAVA_25"})
  void aWarIsLockedThroughTenRedeploysAndItsOldLoadersAreCollected(Jdk jdk) throws IOException {
    try (Child tomcat = tomcat().on(jdk).rules(bank.rules()).start()) {
      UnaryOperator<String> teller = tellerAt(tomcat.nextLine());
      assertThat(teller.apply("where")).contains("WebappClassLoader");
      bank.assertLocks(teller, tomcat);
      for (int redeploys = 0; redeploys < 10; redeploys++) {
        assertThat(tomcat.ask("redeploy")).isEqualTo("deployed");
        bank.assertLocks(teller, tomcat);
      }
      await()
          .atMost(Duration.ofSeconds(30))
          .untilAsserted(() -> assertThat(tomcat.ask("loaders")).as("live loaders").isEqualTo("1"));
      assertThat(tomcat.closeInput().awaitSuccess().stderr())
          .noneMatch(line -> line.contains("memory leak") && line.contains("web application ["));
    }
  }

  private static Jvm tomcat() throws IOException {
    Path war =
        new Archive()
            .classes("WEB-INF/classes", "bank", "web")
            .file("WEB-INF/lib/lockweave-api.jar", Project.locationOf(LockBusyException.class))
            .pack("bank.war");
    return Jvm.main(TomcatHost.class.getName())
        .classPath(new Archive().classes("", "tomcat").pack("host.jar"))
        .classPath(Tomcat.class, PostConstruct.class)
        // As Tomcat's own scripts do. Without the first it cannot look for leaked thread-locals.
        .options("--add-opens=java.base/java.lang=ALL-UNNAMED")
        .options("--add-opens=java.base/java.io=ALL-UNNAMED")
        // What is only softly reachable is collectable: do not wait for memory to run short.
        .options("-XX:SoftRefLRUPolicyMSPerMB=0")
        .args(war);
  }

  private static UnaryOperator<String> tellerAt(String port) {
    var request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/bank/teller"))
            .timeout(Child.PATIENCE);
    return command ->
        HTTP.sendAsync(
                request.POST(BodyPublishers.ofString(command)).build(), BodyHandlers.ofString())
            .join()
            .body();
  }
}
