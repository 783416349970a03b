package dev.lockweave.bench;

import static dev.lockweave.bench.Occupancy.Share.NONE;
import static dev.lockweave.bench.Occupancy.Share.PERMIT;
import static dev.lockweave.bench.Occupancy.Share.READER;
import static dev.lockweave.bench.Occupancy.Share.WHOLE;
import static dev.lockweave.bench.Occupancy.Share.WINDOW;

import com.acme.bench.Order;
import com.acme.bench.Service;
import dev.lockweave.bench.Occupancy.Share;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.springframework.integration.redis.util.RedisLockRegistry.RedisLockType;

/** Every way of locking that is measured. */
enum Contender {
  YAML("Lockweave, YAML", WHOLE, Service::exclusive),
  ANNOTATION("Lockweave, annotation", WHOLE, Service::annotated),
  FAIR("Lockweave `fair`", WHOLE, Service::fair),
  READ("Lockweave `read`", READER, Service::read),
  WRITE("Lockweave `write`", WHOLE, Service::write),
  SEMAPHORE("Lockweave `semaphore`", PERMIT, Service::semaphore),
  EACH("Lockweave `each`", WHOLE, Service::each),
  DEDUPE("Lockweave `dedupe`, YAML", WINDOW, Service::dedupe),
  DEDUPE_ANNOTATION("Lockweave `dedupe`, annotation", WINDOW, Service::annotatedDedupe),
  DIGEST("Lockweave `dedupe`, no key", WINDOW, Service::digest),
  ONCE("Lockweave `once`", WINDOW, Service::once),

  RLOCK("`RLock`", Library.REDISSON, WHOLE, Peers::rlock),
  IDIOM("`tryLock`, `isHeldByCurrentThread`, `unlock`", Library.REDISSON, WHOLE, Peers::idiom),
  R_FAIR("Redisson fair lock", Library.REDISSON, WHOLE, Peers::fair),
  R_READ("Redisson read lock", Library.REDISSON, READER, Peers::read),
  R_WRITE("Redisson write lock", Library.REDISSON, WHOLE, Peers::write),
  R_SEMAPHORE("`RPermitExpirableSemaphore`", Library.REDISSON, PERMIT, Peers::semaphore),
  R_MULTI("Redisson multi-lock", Library.REDISSON, WHOLE, Peers::multi),
  R_SET_NX("`SET NX` on Redisson", Library.REDISSON, WINDOW, Peers::setIfAbsent),
  LOCK4J("lock4j, retry in 100 ms", Library.SPRING, WHOLE, peers -> peers.lock4j(100)),
  LOCK4J_EAGER("lock4j, retry in 1 ms", Library.SPRING, WHOLE, peers -> peers.lock4j(1)),
  SPRING_SPIN(
      "`RedisLockRegistry`, spin",
      Library.SPRING,
      WHOLE,
      peers -> peers.registry(RedisLockType.SPIN_LOCK)),
  SPRING_PUB_SUB(
      "`RedisLockRegistry`, pub/sub",
      Library.SPRING,
      WHOLE,
      peers -> peers.registry(RedisLockType.PUB_SUB_LOCK)),
  SHEDLOCK("ShedLock", Library.SPRING, WINDOW, Peers::shedLock),
  SHEDLOCK_JDBC(
      "ShedLock, JDBC", Library.SPRING, WHOLE, peers -> JdbcPeers.shedLock(peers.url.toString())),
  SPRING_JDBC(
      "`JdbcLockRegistry`",
      Library.SPRING,
      WHOLE,
      peers -> JdbcPeers.registry(peers.url.toString())),
  SET_NX("bare `SET NX` on Jedis", Library.JEDIS, WHOLE, Peers::setNx),
  TWO_TRIPS("two round trips, no lock", Library.JEDIS, NONE, Peers::twoPings),
  IN_JVM("`ReentrantLock`, all in one JVM", Library.JDK, WHOLE, Peers::inJvm);

  /** Contenders on one library share JVMs, and so their warm-up. */
  enum Library {
    LOCKWEAVE,
    REDISSON,
    SPRING,
    JEDIS,
    JDK
  }

  final String label;
  final Library library;
  final Share share;
  final Function<Peers, Guard> guard;

  Contender(String label, Share share, BiConsumer<Service, Order> woven) {
    this(
        label,
        Library.LOCKWEAVE,
        share,
        peers -> (order, body) -> woven.accept(new Service(body), order));
  }

  Contender(String label, Library library, Share share, Function<Peers, Guard> guard) {
    this.label = label;
    this.library = library;
    this.share = share;
    this.guard = guard;
  }

  /** The contender on the same keys that this one must keep out. */
  Contender rival() {
    return switch (this) {
      case READ -> WRITE;
      case R_READ -> R_WRITE;
      default -> this;
    };
  }
}
