package dev.lockweave.instrumentation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.acme.weaving.LibraryProxies;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Project;
import feign.Feign;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A proxy is locked where it is itself the implementation of a selected method. */
@Tag("all")
class LibraryProxiesIT {
  @RegisterExtension static final TestApps APPS = new TestApps();

  private static final String CHARGE =
      "{method: '~LibraryProxies.PaymentClient#charge', name: charge, key: account}";

  @Test
  void mappersRepositoriesAndFeignClientsAreLocked() {
    var rules =
        APPS.rules(
            CHARGE,
            "{method: '~LibraryProxies.Orders#save', name: order, key: id}",
            "{method: '~LibraryProxies.ReactiveOrders#find', name: find, key: id}",
            "{method: '~LibraryProxies.RemoteService#call', name: remote}");
    try (var app = APPS.jvm().inheritClassPath().rules(rules).start()) {
      assertLocks(app, "mapper", "[][mapper:a]");
      assertLocks(app, "repository", "[][order:b]");
      assertLocks(app, "reactiveRepository", "[find:a]");
      assertLocks(app, "feignClient", "[][charge:a]");
      assertLocks(app, "otherSpringProxy", "[]");

      app.closeInput().awaitSuccess();
      assertThat(app.stderr())
          .filteredOn(line -> line.contains("has matched nothing"))
          .anyMatch(line -> line.contains("RemoteService#call is abstract"));
    }
  }

  @Test
  void checkOnlyWarnsOfAnInterfaceThatABundledLibraryMayImplement() throws IOException {
    var rules = APPS.save(CHARGE);
    var classes = Project.locationOf(LibraryProxies.class);

    var check = Jvm.command("check", "--rules", rules, classes, Project.locationOf(Feign.class));

    assertThat(check.run().awaitSuccess().stdout())
        .anyMatch(line -> line.contains("PaymentClient#charge(String), which is abstract"));
  }

  /** A publisher gives its result before its release, so the next call waits here. */
  private static void assertLocks(Child app, String scenario, String held) {
    await().atMost(Child.PATIENCE).until(() -> app.ask("HeldLocks.keys").equals("[]"));
    assertThat(app.ask("LibraryProxies." + scenario)).as("%s", app).isEqualTo(held);
  }
}
