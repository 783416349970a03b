package com.acme.weaving;

import dev.lockweave.DistributedLock;
import java.lang.reflect.Proxy;
import java.util.TimerTask;

/** The ways in which a method overrides, implements or inherits a selected one. */
public final class Inheritance {
  private Inheritance() {}

  public static String renamedArguments() {
    return new Renaming().move("x", "y");
  }

  public static String generic() {
    Repository<String> bridged = new Names();
    return bridged.save("a") + new Names().save("b");
  }

  /** The superclass is loaded, and has run, before any class ties it to the interface. */
  public static String implementedBySuperclass() throws ReflectiveOperationException {
    String before = new Till().pay("a");
    Payments shop =
        (Payments)
            Class.forName(Inheritance.class.getName() + "$Shop").getConstructor().newInstance();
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
                Inheritance.class.getClassLoader(),
                new Class<?>[] {Payments.class},
                (self, method, args) -> HeldLocks.keys() + target.pay((String) args[0]));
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
      return HeldLocks.keys();
    }
  }

  static class Renaming extends Mover {
    @Override
    String move(String to, String from) {
      return HeldLocks.keys() + super.move(to, from);
    }
  }

  interface Repository<T> {
    String save(T value);
  }

  static class Names implements Repository<String> {
    @Override
    public String save(String name) {
      return HeldLocks.keys();
    }
  }

  public interface Payments {
    String pay(String account);
  }

  public static class Till {
    public final String pay(String account) {
      return HeldLocks.keys();
    }
  }

  public static class Shop extends Till implements Payments {}

  static class Kiosk implements Payments {
    @Override
    public String pay(String account) {
      return HeldLocks.keys();
    }
  }

  static class Office {
    String audit() {
      return HeldLocks.keys();
    }
  }

  static class Branch extends Office {}

  interface Greeter {
    default String greet() {
      return HeldLocks.keys();
    }
  }

  static class Job extends TimerTask {
    String held;

    @Override
    public void run() {
      held = HeldLocks.keys();
    }
  }

  interface Bookings {
    @DistributedLock(name = "book", key = "args[0]")
    String book(String seat);
  }

  static class Clerk implements Bookings {
    @Override
    public String book(String seat) {
      return HeldLocks.keys();
    }

    @DistributedLock(name = "first", key = "id")
    @DistributedLock(name = "second")
    String twice(String id) {
      return HeldLocks.keys();
    }

    @DistributedLock(name = "replaced", key = "id")
    String replaced(String id) {
      return HeldLocks.keys();
    }
  }
}
