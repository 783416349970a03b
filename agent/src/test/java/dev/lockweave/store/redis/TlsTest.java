package dev.lockweave.store.redis;

import static dev.lockweave.store.Claims.eventually;
import static dev.lockweave.store.Claims.exclusive;
import static dev.lockweave.store.Claims.free;
import static dev.lockweave.store.Claims.key;
import static dev.lockweave.store.Claims.take;
import static dev.lockweave.store.Claims.wakeUps;
import static dev.lockweave.store.Outages.failure;
import static dev.lockweave.store.redis.RedisStores.open;
import static dev.lockweave.store.redis.RedisStores.patient;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.Child;
import dev.lockweave.harness.Leftovers;
import dev.lockweave.harness.Ports;
import dev.lockweave.harness.RedisServer;
import dev.lockweave.store.Claim;
import dev.lockweave.store.LogLines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TlsTest {
  private static final String PASSWORD = "store-secret";
  private static final Path FOLDER = Leftovers.folder();
  private static final Path KEYS = FOLDER.resolve("keys.p12");
  private static final int PORT = Ports.free();

  @AutoClose private static RedisServer redis;
  @RegisterExtension private final LogLines log = new LogLines();

  @BeforeAll
  static void startAServerThatAsksForAClientCertificate() throws Exception {
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    var command = new ArrayList<>(List.of(keytool, "-keystore", KEYS.toString()));
    String options = "-genkeypair -alias a -keyalg EC -dname CN=test -ext san=dns:localhost";
    command.addAll(List.of((options + " -storepass " + PASSWORD).split(" ")));
    Child.start(new ProcessBuilder(command)).awaitSuccess();
    var keys = KeyStore.getInstance(KEYS.toFile(), PASSWORD.toCharArray());
    Path certificate = pem("CERTIFICATE", keys.getCertificate("a").getEncoded());
    redis =
        RedisServer.start(
            "tls-port " + PORT,
            "tls-cert-file " + certificate,
            "tls-ca-cert-file " + certificate,
            "tls-key-file "
                + pem("PRIVATE KEY", keys.getKey("a", PASSWORD.toCharArray()).getEncoded()));
  }

  @Test
  void locksAndWakeUpsCrossMutualTls() {
    try (var store = trusting("localhost", "")) {
      Claim held = take(store, exclusive(key()));
      AtomicInteger wakeUps = wakeUps(store, exclusive(held.key));

      free(store, held);

      eventually().until(() -> wakeUps.get() > 0);
    }
  }

  @Test
  void aCertificateThatIsNotTrustedIsRefused() {
    try (var store = patient("rediss://localhost:" + PORT)) {
      assertThat(failure(store.acquire(exclusive(key())))).contains("certification path");
    }
  }

  @Test
  void aCertificateForAnotherHostIsRefusedUnlessTheSettingsAllowIt() {
    try (var strict = trusting("127.0.0.1", "");
        var lenient = trusting("127.0.0.1", "sslEnableEndpointIdentification: false")) {
      assertThat(failure(strict.acquire(exclusive(key())))).contains("subject alternative");
      take(lenient, exclusive(key()));
    }
    assertThat(log.with(PASSWORD)).isEmpty();
  }

  private static RedisStore trusting(String host, String more) {
    return open(
        RedisStores.PATIENT,
        """
        redisson:
          sslKeystore: %3$s
          sslKeystorePassword: %4$s
          singleServerConfig:
            address: rediss://%1$s:%2$d
            sslTruststore: file:%3$s
            sslTruststorePassword: %4$s
            %5$s
        """
            .formatted(host, PORT, KEYS, PASSWORD, more));
  }

  private static Path pem(String label, byte[] content) throws IOException {
    String text = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
    return Files.writeString(
        FOLDER.resolve(label.replace(' ', '-')),
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n".formatted(label, text));
  }
}
