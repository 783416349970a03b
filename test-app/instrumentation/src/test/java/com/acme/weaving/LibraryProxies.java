package com.acme.weaving;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockweave.DistributedLock;
import feign.Feign;
import feign.RequestLine;
import feign.Response;
import java.sql.SQLException;
import java.util.Map;
import org.aopalliance.intercept.MethodInterceptor;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.datasource.unpooled.UnpooledDataSource;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.data.repository.Repository;
import org.springframework.data.repository.core.RepositoryInformation;
import org.springframework.data.repository.core.RepositoryMetadata;
import org.springframework.data.repository.core.support.RepositoryFactorySupport;
import reactor.core.publisher.Mono;

/** Interfaces that no class implements, because a library makes proxies of them. */
public final class LibraryProxies {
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

  /** Stands for the client of a remote service, which takes the lock in its own JVM. */
  public static String otherSpringProxy() {
    MethodInterceptor remote = call -> HeldLocks.keys();
    return ProxyFactory.getProxy(RemoteService.class, remote).call();
  }

  /** Its transport sends nothing, and answers with the locks that are held. */
  public static String feignClient() {
    var client =
        Feign.builder()
            .client(
                (request, options) ->
                    Response.builder()
                        .request(request)
                        .status(200)
                        .headers(Map.of())
                        .body(HeldLocks.keys(), UTF_8)
                        .build())
            .target(PaymentClient.class, "http://127.0.0.1");
    return client.lockedByServer() + client.charge("a");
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

  public interface RemoteService {
    String call();
  }

  public interface PaymentClient {
    @RequestLine("POST /charges")
    String charge(String account);

    @DistributedLock(name = "server")
    @RequestLine("GET /status")
    String lockedByServer();
  }
}
