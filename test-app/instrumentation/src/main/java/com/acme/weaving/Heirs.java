package com.acme.weaving;

import dev.lockweave.DistributedLock;
import java.lang.reflect.Proxy;
import java.util.TimerTask;

/** The ways in which a method comes to stand for one that is selected. */
public final class Heirs {
  private Heirs() {}

  public static String renamedArguments() {
    return new Renaming().move("x", "y");
  }

  public static String generic() {
    Repository<String> bridged = new Names();
    return bridged.save("a") + new Names().save("b");
  }

  /** The superclass is loaded, and has run, before any class ties it to the interface. */
  public static String borrowed() throws ReflectiveOperationException {
    String before = new Till().pay("a");
    Payments shop =
        (Payments) Class.forName(Heirs.class.getName() + "$Shop").getConstructor().newInstance();
    return before + shop.pay("b") + new Till().pay("c");
  }

  public static String inheritedOnly() {
    return new Branch().audit() + new Office().audit();
  }

  public static String defaultMethod() {
    return new Greeter() {}.greet();
  }

  public static String proxied() {
    Payments target = new Kiosk();
    Payments proxy =
        (Payments)
            Proxy.newProxyInstance(
                Heirs.class.getClassLoader(),
                new Class<?>[] {Payments.class},
                (self, method, args) -> Probe.held() + target.pay((String) args[0]));
    return proxy.pay("d");
  }

  public static String jdkSupertype() {
    Job job = new Job();
    job.run();
    return job.held;
  }

  public static String annotatedAbove() {
    return new Clerk().book("a");
  }

  public static String repeated() {
    return new Clerk().twice("b");
  }

  public static String replaced() {
    return new Clerk().replaced("c");
  }

  static class Mover {
    String move(String from, String to) {
      return Probe.held();
    }
  }

  static class Renaming extends Mover {
    @Override
    String move(String to, String from) {
      return Probe.held() + super.move(to, from);
    }
  }

  interface Repository<T> {
    String save(T value);
  }

  static class Names implements Repository<String> {
    @Override
    public String save(String name) {
      return Probe.held();
    }
  }

  public interface Payments {
    String pay(String account);
  }

  public static class Till {
    public final String pay(String account) {
      return Probe.held();
    }
  }

  public static class Shop extends Till implements Payments {}

  static class Kiosk implements Payments {
    @Override
    public String pay(String account) {
      return Probe.held();
    }
  }

  static class Office {
    String audit() {
      return Probe.held();
    }
  }

  static class Branch extends Office {}

  interface Greeter {
    default String greet() {
      return Probe.held();
    }
  }

  static class Job extends TimerTask {
    String held;

    @Override
    public void run() {
      held = Probe.held();
    }
  }

  interface Bookings {
    @DistributedLock(name = "book", key = "args[0]")
    String book(String seat);
  }

  static class Clerk implements Bookings {
    @Override
    public String book(String seat) {
      return Probe.held();
    }

    @DistributedLock(name = "first", key = "id")
    @DistributedLock(name = "second")
    String twice(String id) {
      return Probe.held();
    }

    @DistributedLock(name = "replaced", key = "id")
    String replaced(String id) {
      return Probe.held();
    }
  }
}
