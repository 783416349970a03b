package dev.lockweave.bench;

import com.zaxxer.hikari.HikariDataSource;
import dev.lockweave.harness.DatabaseServer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import net.javacrumbs.shedlock.core.LockConfiguration;
import net.javacrumbs.shedlock.core.SimpleLock;
import net.javacrumbs.shedlock.provider.jdbctemplate.JdbcTemplateLockProvider;
import org.springframework.integration.jdbc.lock.DefaultLockRepository;
import org.springframework.integration.jdbc.lock.JdbcLockRegistry;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;

/** Other libraries' locks in a database, each on a pool of its own and with a fixed lease. */
final class JdbcPeerLocks {
  private static final Duration LEASE = Duration.ofMinutes(5);

  /** Enough for commits to share a flush, and for two JVMs to fit PostgreSQL's limit of 100. */
  private static final int CONNECTIONS = 20;

  private JdbcPeerLocks() {}

  static List<String> tables(String url) {
    String time = url.startsWith("jdbc:postgresql:") ? "TIMESTAMP(6)" : "DATETIME(6)";
    return List.of(
        """
        CREATE TABLE shedlock (name VARCHAR(64) PRIMARY KEY, lock_until %1$s NOT NULL,
          locked_at %1$s NOT NULL, locked_by VARCHAR(255) NOT NULL)"""
            .formatted(time),
        """
        CREATE TABLE INT_LOCK (LOCK_KEY CHAR(36), REGION VARCHAR(100), CLIENT_ID CHAR(36),
          CREATED_DATE %1$s NOT NULL, EXPIRED_AFTER %1$s NOT NULL, PRIMARY KEY (LOCK_KEY, REGION))"""
            .formatted(time));
  }

  static LockedRunner shedLock(String url) {
    var provider =
        new JdbcTemplateLockProvider(
            JdbcTemplateLockProvider.Configuration.builder()
                .withJdbcTemplate(new JdbcTemplate(pool(url)))
                .usingDbTime()
                .build());
    return (order, body) -> {
      var terms = new LockConfiguration(Instant.now(), order.id(), LEASE, Duration.ZERO);
      Optional<SimpleLock> lock;
      while ((lock = provider.lock(terms)).isEmpty()) {
        LockSupport.parkNanos(1_000_000);
      }
      body.run();
      lock.get().unlock();
    };
  }

  static LockedRunner registry(String url) {
    DataSource pool = pool(url);
    var repository = new DefaultLockRepository(pool);
    repository.setTransactionManager(new JdbcTransactionManager(pool));
    repository.afterPropertiesSet();
    repository.afterSingletonsInstantiated();
    var registry = new JdbcLockRegistry(repository, LEASE);
    return PeerLocks.locked(order -> registry.obtain(order.id()));
  }

  private static DataSource pool(String url) {
    var pool = new HikariDataSource();
    pool.setJdbcUrl(url);
    pool.setUsername(DatabaseServer.USER);
    pool.setPassword(DatabaseServer.PASSWORD);
    pool.setMaximumPoolSize(CONNECTIONS);
    return pool;
  }
}
