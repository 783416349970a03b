package com.acme.weaving;

import dev.lockweave.DistributedLock;
import java.io.InputStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/** Proxies with handlers of the application's own. */
public final class Proxies {
  private static final InvocationHandler ANSWER = (self, method, args) -> HeldLocks.keys();

  private static Account kept;

  private Proxies() {}

  public static String withNothingBehind() {
    Account account = proxy(Account.class, ANSWER);
    return account.debit("a") + account.audit() + account.balance();
  }

  /** The proxy has a method for each signature, and no bridge between them. */
  @SuppressWarnings({"unchecked", "rawtypes"})
  public static String calledByWiderSignature() {
    Names names = proxy(Names.class, ANSWER);
    return names.put("a") + ((Store) names).put("b");
  }

  /** Had the proxy taken the lock, the other thread would not get it. */
  public static String forwardingToAnotherThread() {
    Account target = new Savings();
    InvocationHandler handler =
        (self, method, args) -> {
          String before = HeldLocks.keys();
          FutureTask<Object> task = new FutureTask<>(() -> method.invoke(target, args));
          new Thread(task).start();
          return before + task.get();
        };
    return proxy(Account.class, handler).debit("a") + proxy(Account.class, ANSWER).debit("b");
  }

  /** Both take the lock, and a dedupe rule must still see one call. */
  public static String lookingUpItsTarget() {
    Supplier<Order> registry = () -> id -> "placed";
    Order order = proxy(Order.class, (self, method, args) -> method.invoke(registry.get(), args));
    return order.place("a") + " " + order.place("a");
  }

  /** The JVM does not show the agent a class that is generated while it weaves another. */
  public static String madeWhileAnotherClassIsWoven() throws ClassNotFoundException {
    StringBuilder outcome = new StringBuilder();
    Runnable makeBoth =
        () -> {
          if (outcome.length() == 0) {
            outcome.append(proxy(Unselected.class, ANSWER).run());
            try {
              outcome.append(proxy(Late.class, ANSWER).run());
            } catch (VirtualMachineError refusal) {
              outcome.append(" refused, and later ");
            }
          }
        };
    new ClassLoaders.NoResourceLoader() {
      @Override
      public InputStream getResourceAsStream(String name) {
        makeBoth.run();
        return null;
      }
    }.loadClass("com.acme.secret.Hinges");
    return outcome + proxy(Late.class, ANSWER).run();
  }

  public static String callKept() {
    if (kept == null) {
      kept = proxy(Account.class, ANSWER);
    }
    return kept.debit("a");
  }

  static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  public interface Account {
    String debit(String id);

    @DistributedLock(name = "audit")
    String audit();

    String balance();
  }

  public static class Savings implements Account {
    @Override
    public String debit(String id) {
      return HeldLocks.keys();
    }

    @Override
    public String audit() {
      return "";
    }

    @Override
    public String balance() {
      return "";
    }
  }

  public interface Store<T> {
    String put(T value);
  }

  public interface Names extends Store<String> {
    @DistributedLock(name = "put", key = "name")
    @Override
    String put(String name);
  }

  public interface Order {
    String place(String id);
  }

  public interface Unselected {
    String run();
  }

  public interface Late {
    @DistributedLock(name = "late")
    String run();
  }
}
