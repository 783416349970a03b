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
  private static final String REFUND =
      "{method: '~LibraryProxies.RefundClient#refund', name: refund, key: account}";

  @Test
  void mappersRepositoriesAndHttpClientsAreLocked() {
    var rules =
        APPS.rules(
            CHARGE,
            "{method: '~LibraryProxies.Orders#save', name: order, key: id}",
            "{method: '~LibraryProxies.ReactiveOrders#find', name: find, key: id}",
            "{method: '~LibraryProxies.DeferredClient#chargeLater', name: charge, key: account}",
            REFUND,
            "{method: '~LibraryProxies.Service#call', name: service}");
    try (var app = APPS.jvm().inheritClassPath().rules(rules).start()) {
      assertLocks(app, "mapper", "[][mapper:a]");
      assertLocks(app, "repository", "[][order:b]");
      assertLocks(app, "reactiveRepository", "[find:a]");
      assertLocks(app, "feignClient", "[][charge:a]");
      assertLocks(app, "hystrixClient", "[][charge:a][][charge:b]");
      assertLocks(app, "hystrixFallback", "fallback [charge:a]");
      assertLocks(app, "springHttpClient", "[][refund:a]");
      assertLocks(app, "springProxyWithoutTarget", "[service]");
      assertLocks(app, "springProxyOfBean", "[][service][][service]");

      app.awaitErrorLine("PaymentClient#lockedByServer() that go to a server");
    }
  }

  /** The names of generated classes differ between nodes. */
  @Test
  void anAdoptedAnnotationReplacesItsAspectAroundAProxyAndNamesNoGeneratedClass() {
    var rules =
        APPS.rules(
            "{annotation: '~LibraryProxies$OldLock', exact-key: 'lockweave:{className}',"
                + " replaces: '~LibraryProxies.OldLockAspect#invoke', force-replace: true}");
    var outer = LibraryProxies.class.getName();
    try (var app = APPS.jvm().inheritClassPath().rules(rules).start()) {
      assertLocks(app, "aspectAroundProxy", "[" + outer + "$Ledger]");
      assertLocks(app, "adoptedInGeneratedClasses", "[" + outer + "][" + outer + "$Journal]");
    }
  }

  @Test
  void checkOnlyWarnsOfAnInterfaceThatABundledLibraryMayImplement() throws IOException {
    var rules = APPS.save(REFUND);
    var classes = Project.locationOf(LibraryProxies.class);

    var check = Jvm.command("check", "--rules", rules, classes, Project.locationOf(Feign.class));

    assertThat(check.run().awaitSuccess().stdout())
        .anyMatch(line -> line.contains("RefundClient#refund(String), which is abstract"));
  }

  @Test
  void checkFailsForAnInterfaceThatNothingCanImplement() throws IOException {
    var classes = Project.locationOf(LibraryProxies.class);
    var check = Jvm.command("check", "--rules", APPS.save(REFUND), classes).run();

    assertThat(check.awaitExit()).isEqualTo(1);
    assertThat(check.stdout())
        .anyMatch(line -> line.startsWith("Problem: ") && line.contains("refund(String), which"));
  }

  /** A publisher gives its result before its release, so the next call waits here. */
  private static void assertLocks(Child app, String scenario, String held) {
    await().atMost(Child.PATIENCE).until(() -> app.ask("HeldLocks.keys").equals("[]"));
    assertThat(app.ask("LibraryProxies." + scenario)).as("%s", app).isEqualTo(held);
  }
}
