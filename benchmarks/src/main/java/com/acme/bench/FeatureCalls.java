package com.acme.bench;

import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.servlet.GenericServlet;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import kotlin.ResultKt;
import kotlin.Unit;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.CoroutineContext;
import kotlin.coroutines.EmptyCoroutineContext;
import kotlin.coroutines.intrinsics.IntrinsicsKt;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;
import reactor.core.publisher.Mono;

/** Ways to run a body under a lock, each through one feature. The rules are in features.yaml. */
public final class FeatureCalls {
  private FeatureCalls() {}

  public static void unlocked(Order order, Runnable body) {
    body.run();
  }

  public static void method(Order order, Runnable body) {
    body.run();
  }

  public static void checkedKey(Order order, Runnable body) {
    body.run();
  }

  public static void scriptKey(Order order, Runnable body) {
    body.run();
  }

  public static void scriptWithLoop(Order order, Runnable body) {
    body.run();
  }

  public static void headerKey(Order order, Runnable body) {
    body.run();
  }

  /** Its rule locks the lambdas and method references that implement it. */
  public interface Handler {
    void handle(Order order, Runnable body);
  }

  public static Handler lambda() {
    return (order, body) -> body.run();
  }

  public static Handler methodReference() {
    return FeatureCalls::unlocked;
  }

  public static CompletableFuture<Void> future(Order order, Runnable body) {
    return CompletableFuture.supplyAsync(order::id, Runnable::run).thenRun(body);
  }

  public static Mono<Void> mono(Order order, Runnable body) {
    return Mono.fromRunnable(body);
  }

  /** What Kotlin compiles a {@code suspend} function to, if its body never has to suspend. */
  static Object suspending(Order order, Runnable body, Continuation<? super Unit> caller) {
    body.run();
    return Unit.INSTANCE;
  }

  public static void callSuspending(Order order, Runnable body) {
    var caller = new Coroutine();
    if (suspending(order, body, caller) == IntrinsicsKt.getCOROUTINE_SUSPENDED()) {
      ResultKt.throwOnFailure(caller.result.join());
    }
  }

  private static final class Coroutine implements Continuation<Unit> {
    final CompletableFuture<Object> result = new CompletableFuture<>();

    @Override
    public CoroutineContext getContext() {
      return EmptyCoroutineContext.INSTANCE;
    }

    @Override
    public void resumeWith(Object outcome) {
      result.complete(outcome);
    }
  }

  /** Makes each call inside a servlet, for a request whose header has the order's id. */
  public static BiConsumer<Order, Runnable> inRequest(
      Order model, BiConsumer<Order, Runnable> call) {
    var request = new MockHttpServletRequest("POST", "/orders");
    request.addHeader("X-Order", model.id());
    var response = new MockHttpServletResponse();
    return (order, body) ->
        new CallingServlet(() -> call.accept(order, body)).service(request, response);
  }

  private static final class CallingServlet extends GenericServlet {
    private final transient Runnable call;

    CallingServlet(Runnable call) {
      this.call = call;
    }

    @Override
    public void service(ServletRequest request, ServletResponse response) {
      call.run();
    }
  }

  @Entity(name = "Basket")
  public static class Basket {
    @Id public long id;
    @ElementCollection public List<String> items = new ArrayList<>();
  }

  /** Makes each call in a Hibernate transaction, whose locked body reads a basket and its items. */
  public static BiConsumer<Order, Runnable> inSession(Order model, boolean readsBeforeLock) {
    SessionFactory factory =
        new Configuration()
            .setProperty("hibernate.connection.url", "jdbc:h2:mem:" + UUID.randomUUID())
            .setProperty("hibernate.hbm2ddl.auto", "create")
            .addAnnotatedClass(Basket.class)
            .buildSessionFactory();
    var basket = new Basket();
    basket.items.addAll(model.ids());
    factory.inTransaction(session -> session.persist(basket));
    return (order, body) ->
        factory.inTransaction(
            session -> {
              if (readsBeforeLock) {
                readBasket(session, order);
              }
              method(
                  order,
                  () -> {
                    readBasket(session, order);
                    body.run();
                  });
            });
  }

  private static void readBasket(Session session, Order order) {
    if (session.find(Basket.class, 0L).items.size() != order.ids().size()) {
      throw new IllegalStateException("The basket has lost items");
    }
  }
}
