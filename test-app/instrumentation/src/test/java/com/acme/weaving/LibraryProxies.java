package com.acme.weaving;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.netflix.hystrix.HystrixCommand;
import dev.lockweave.DistributedLock;
import feign.Client;
import feign.Feign;
import feign.RequestLine;
import feign.Response;
import feign.Retryer;
import feign.hystrix.HystrixFeign;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.invoke.MethodHandles;
import java.sql.SQLException;
import java.util.Map;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.datasource.unpooled.UnpooledDataSource;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.target.HotSwappableTargetSource;
import org.springframework.data.repository.Repository;
import org.springframework.data.repository.core.RepositoryInformation;
import org.springframework.data.repository.core.RepositoryMetadata;
import org.springframework.data.repository.core.support.RepositoryFactorySupport;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.service.annotation.PostExchange;
import org.springframework.web.service.invoker.HttpExchangeAdapter;
import org.springframework.web.service.invoker.HttpServiceProxyFactory;
import reactor.core.publisher.Mono;

/** Interfaces that no class implements, because a library makes proxies of them. */
public final class LibraryProxies {
  private static final String URL = "http://127.0.0.1";

  /** It sends nothing, and answers with the locks that are held. */
  private static final Client TRANSPORT =
      (request, options) ->
          Response.builder()
              .request(request)
              .status(200)
              .headers(Map.of())
              .body(HeldLocks.keys(), UTF_8)
              .build();

  private LibraryProxies() {}

  /** The database is in this JVM, and its function answers with the locks that are held. */
  public static String mapper() throws SQLException {
    var database = new UnpooledDataSource("org.h2.Driver", "jdbc:h2:mem:", "sa", "");
    var configuration =
        new Configuration(new Environment("test", new JdbcTransactionFactory(), database));
    configuration.addMapper(StockMapper.class);
    try (var session = new SqlSessionFactoryBuilder().build(configuration).openSession(true);
        var statement = session.getConnection().createStatement()) {
      statement.execute("create alias held for 'com.acme.weaving.HeldLocks.keys'");
      var mapper = session.getMapper(StockMapper.class);
      return mapper.count() + mapper.reserve("a");
    }
  }

  public static String repository() {
    var factory =
        new RepositoryFactorySupport() {
          @Override
          protected Object getTargetRepository(RepositoryInformation information) {
            return new SimpleStore();
          }

          @Override
          protected Class<?> getRepositoryBaseClass(RepositoryMetadata metadata) {
            return SimpleStore.class;
          }
        };
    return factory.getRepository(Invoices.class).save("a")
        + factory.getRepository(Orders.class).save("b");
  }

  /** The query runs when its result is subscribed to, and not when the method is called. */
  public static String reactiveRepository() {
    MethodInterceptor query = call -> Mono.fromSupplier(HeldLocks::keys);
    return ProxyFactory.getProxy(ReactiveOrders.class, query).find("a").block();
  }

  public static String springProxyWithoutTarget() {
    MethodInterceptor answer = call -> HeldLocks.keys();
    return ProxyFactory.getProxy(Service.class, answer).call();
  }

  /** The interceptor answers with the locks that are held before the bean is called. */
  public static String springProxyOfBean() {
    MethodInterceptor before = call -> HeldLocks.keys() + call.proceed();
    var factory = new ProxyFactory();
    factory.addInterface(Service.class);
    factory.addAdvice(before);
    factory.setTarget((Service) HeldLocks::keys);
    var singleton = ((Service) factory.getProxy()).call();
    factory.setTargetSource(new HotSwappableTargetSource((Service) HeldLocks::keys));
    return singleton + ((Service) factory.getProxy()).call();
  }

  /** An old lock aspect is around a bean that is itself a proxy. */
  public static String aspectAroundProxy() {
    var factory = new ProxyFactory();
    factory.addInterface(Ledger.class);
    factory.addAdvice(new OldLockAspect());
    factory.setTarget(Proxies.proxy(Ledger.class, (self, method, args) -> HeldLocks.keys()));
    return ((Ledger) factory.getProxy()).post();
  }

  public static String adoptedInGeneratedClasses() throws ReflectiveOperationException {
    Ledger reference = HeldLocks::keys;
    var hidden = HiddenClasses.define(MethodHandles.lookup(), Journal.class.getName());
    return reference.post() + ((Ledger) hidden.getConstructor().newInstance()).post();
  }

  public static String springHttpClient() {
    var transport =
        Proxies.proxy(
            HttpExchangeAdapter.class,
            (self, method, args) ->
                method.getReturnType() == boolean.class ? (Object) false : HeldLocks.keys());
    var client =
        HttpServiceProxyFactory.builderFor(transport).build().createClient(RefundClient.class);
    return client.lockedByServer() + client.refund("a");
  }

  public static String feignClient() {
    var client = Feign.builder().client(TRANSPORT).target(PaymentClient.class, URL);
    return client.lockedByServer() + client.charge("a");
  }

  public static String hystrixClient() {
    var client = hystrix(TRANSPORT).target(DeferredClient.class, URL);
    var command = client.chargeLater("b");
    return client.lockedByServer() + client.charge("a") + HeldLocks.keys() + command.execute();
  }

  /** The fallback is an implementation too, and Hystrix runs it on a thread of its own. */
  public static String hystrixFallback() {
    Client broken =
        (request, options) -> {
          throw new IOException("There is no server.");
        };
    PaymentClient fallback =
        new PaymentClient() {
          @Override
          public String charge(String account) {
            return "fallback " + HeldLocks.keys();
          }

          @Override
          public String lockedByServer() {
            return "";
          }
        };
    return hystrix(broken).target(PaymentClient.class, URL, fallback).charge("a");
  }

  private static HystrixFeign.Builder hystrix(Client transport) {
    System.setProperty("hystrix.command.default.execution.timeout.enabled", "false");
    return HystrixFeign.builder().client(transport).retryer(Retryer.NEVER_RETRY);
  }

  @Retention(RetentionPolicy.RUNTIME)
  public @interface OldLock {}

  public static class OldLockAspect implements MethodInterceptor {
    @Override
    public Object invoke(MethodInvocation call) throws Throwable {
      return "aspect " + call.proceed();
    }
  }

  public interface Ledger {
    @OldLock
    String post();
  }

  public static class Journal implements Ledger {
    @Override
    public String post() {
      return HeldLocks.keys();
    }
  }

  public interface StockMapper {
    @Select("select held()")
    String count();

    @DistributedLock(name = "mapper", key = "sku")
    @Select("select held()")
    String reserve(String sku);
  }

  public interface Store {
    String save(String id);
  }

  public static class SimpleStore implements Store {
    @Override
    public String save(String id) {
      return HeldLocks.keys();
    }
  }

  public interface Orders extends Store, Repository<String, String> {}

  public interface Invoices extends Store, Repository<String, String> {}

  public interface ReactiveOrders extends Repository<String, String> {
    Mono<String> find(String id);
  }

  public interface Service {
    String call();
  }

  public interface RefundClient {
    @PostExchange("/refunds")
    String refund(@RequestParam String account);

    @DistributedLock(name = "server")
    @PostExchange("/status")
    String lockedByServer();
  }

  public interface DeferredClient extends PaymentClient {
    @RequestLine("POST /charges")
    HystrixCommand<String> chargeLater(String account);
  }

  public interface PaymentClient {
    @RequestLine("POST /charges")
    String charge(String account);

    @DistributedLock(name = "server")
    @RequestLine("GET /status")
    String lockedByServer();
  }
}
