package dev.lockweave.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import java.lang.ref.WeakReference;
import java.lang.reflect.Constructor;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class KeySideEffectsTest {
  static final class Probe {
    public static void main(String[] args) {
      TestCall call = TestCall.with("order", new Shop.Order());
      Expression.parse("order.id * 1.5 > 2 && order.customer contains 'x'");
      call.key("order.customer.trim() + ':' + order.id % 16", "order.status == 'PAID'");
      System.out.println("fractions follow");
      call.key("order.id * 1.5", "order.customer contains 'x'", "order == empty", "Math.abs('1')");
    }
  }

  @Test
  void mvelIsLoadedOnlyWhenNeededAndLoggingNever() throws Exception {
    try (Child child = Jvm.main(Probe.class).inheritClassPath().options("-verbose:class").start()) {
      child.awaitSuccess();
      String[] halves = String.join("\n", child.stdout()).split("fractions follow");
      assertThat(halves[0]).doesNotContain("org.mvel2.", "java.util.logging.");
      assertThat(halves[1]).contains("org.mvel2.").doesNotContain("java.util.logging.");
    }
  }

  @Test
  void aRuleServesArgumentsOfAnotherLoaderAndDoesNotPinIt() throws Exception {
    MethodSignature signature = new MethodSignature(getClass(), List.of("order"), 1, true, null);
    List<KeyGenerator> rules =
        List.of(
            KeyGenerator.parts(
                "s",
                TestCall.parse(
                    "order.customer + order.getCustomer()", "order.id * 1.5", "order.items"),
                signature),
            KeyGenerator.digest("s", "m", signature));
    WeakReference<ClassLoader> loader = callFromAnotherLoader(rules);
    await()
        .atMost(Duration.ofSeconds(60))
        .until(
            () -> {
              System.gc();
              return loader.get() == null;
            });
    java.lang.ref.Reference.reachabilityFence(rules);
  }

  private static WeakReference<ClassLoader> callFromAnotherLoader(List<KeyGenerator> rules)
      throws Exception {
    URL classes = Shop.class.getProtectionDomain().getCodeSource().getLocation();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {classes}, null)) {
      Constructor<?> constructor =
          loader.loadClass(Shop.Order.class.getName()).getDeclaredConstructor();
      constructor.setAccessible(true);
      for (KeyGenerator keys : rules) {
        List<String> expected = keys.of(null, new Object[] {new Shop.Order()});
        for (int call = 0; call < 200; call++) {
          assertThat(keys.of(null, new Object[] {constructor.newInstance()})).isEqualTo(expected);
        }
      }
      return new WeakReference<>(loader);
    }
  }
}
