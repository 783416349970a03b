package dev.lockweave.store.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jdk;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Leftovers;
import dev.lockweave.harness.RedisServer;
import dev.lockweave.store.Claims;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class FootprintTest {
  @Test
  void storesShareOneDaemonThreadAndLeaveNoTraceInTheirJvm() throws IOException {
    leaveNoTrace(Jdk.CURRENT);
  }

  @Test
  @Tag("all")
  void theyDrawNoWarningFromTheNewestJava() throws IOException {
    leaveNoTrace(Jdk.JAVA_25);
  }

  private static void leaveNoTrace(Jdk jdk) throws IOException {
    try (var master = RedisServer.start();
        var sentinel =
            RedisServer.sentinel("sentinel monitor m 127.0.0.1 " + master.port() + " 1")) {
      Path classes = Leftovers.folder().resolve("classes.log");
      String sentinels =
          "{sentinelServersConfig: {masterName: m, checkSentinelsList: false, sentinelAddresses:"
              + " ['%s']}}";

      Child child =
          Jvm.main(Probe.class)
              .on(jdk)
              .inheritClassPath()
              .options("-Xlog:class+init:file=" + classes)
              .args(
                  "url: redis://localhost:" + master.port(),
                  "redisson: " + sentinels.formatted(sentinel.url()))
              .run()
              .awaitSuccess();

      assertThat(child.stdout())
          .containsExactly("open [lockweave-redis daemon]", "closed []", "properties []");
      assertThat(child.stderr()).isEmpty();
      assertThat(Files.readString(classes))
          .contains("Initializing 'org/redisson/config/Config'")
          .doesNotContain("Initializing 'java/util/logging/LogManager'");
    }
  }

  static final class Probe {
    public static void main(String[] settings) throws InterruptedException {
      Set<Thread> threads = Thread.getAllStackTraces().keySet();
      var properties = new HashMap<>(System.getProperties());
      List<RedisStore> stores =
          Stream.of(settings)
              .map(line -> new RedisStore(RedisStores.settings(line, RedisStores.PATIENT)))
              .toList();
      for (RedisStore store : stores) {
        store.acquire(Claims.exclusive("key")).join();
      }
      for (Thread thread : Thread.getAllStackTraces().keySet()) {
        if (thread.getName().equals("lockweave-connect")) {
          thread.join();
        }
      }
      System.out.println("open " + threadsBeside(threads));
      stores.forEach(RedisStore::close);
      System.out.println("closed " + threadsBeside(threads));
      var changed = new HashMap<>(System.getProperties());
      changed.entrySet().removeAll(properties.entrySet());
      // The JDK notes the time zone when anything first asks for it.
      changed.remove("user.timezone");
      System.out.println("properties " + changed.keySet());
    }

    private static List<String> threadsBeside(Set<Thread> earlier) {
      return Thread.getAllStackTraces().keySet().stream()
          .filter(thread -> !earlier.contains(thread))
          .map(thread -> thread.getName() + (thread.isDaemon() ? " daemon" : ""))
          .toList();
    }
  }
}
