package dev.lockweave.bench;

import static dev.lockweave.bench.OverlapDetector.Share.NONE;
import static dev.lockweave.bench.OverlapDetector.Share.PERMIT;
import static dev.lockweave.bench.OverlapDetector.Share.READER;
import static dev.lockweave.bench.OverlapDetector.Share.WHOLE;
import static dev.lockweave.bench.OverlapDetector.Share.WINDOW;

import com.acme.bench.LockedService;
import com.acme.bench.Order;
import dev.lockweave.bench.OverlapDetector.Share;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.springframework.integration.redis.util.RedisLockRegistry.RedisLockType;

/** Every way of locking that is measured. */
enum Contender {
  YAML("Lockweave, YAML", WHOLE, LockedService::exclusive),
  ANNOTATION("Lockweave, annotation", WHOLE, LockedService::annotated),
  FAIR("Lockweave `fair`", WHOLE, LockedService::fair),
  READ("Lockweave `read`", READER, LockedService::read),
  WRITE("Lockweave `write`", WHOLE, LockedService::write),
  SEMAPHORE("Lockweave `semaphore`", PERMIT, LockedService::semaphore),
  EACH("Lockweave `each`", WHOLE, LockedService::each),
  DEDUPE("Lockweave `dedupe`, YAML", WINDOW, LockedService::dedupe),
  DEDUPE_ANNOTATION("Lockweave `dedupe`, annotation", WINDOW, LockedService::annotatedDedupe),
  DIGEST("Lockweave `dedupe`, no key", WINDOW, LockedService::digest),
  ONCE("Lockweave `once`", WINDOW, LockedService::once),
  BASELINE("Lockweave, baseline jar", Library.BASELINE, WHOLE, YAML.runner),

  RLOCK("`RLock`", Library.REDISSON, WHOLE, PeerLocks::rlock),
  RLOCK_TRY_LOCK(
      "`tryLock`, `isHeldByCurrentThread`, `unlock`", Library.REDISSON, WHOLE, PeerLocks::tryLock),
  R_FAIR("Redisson fair lock", Library.REDISSON, WHOLE, PeerLocks::fair),
  R_READ("Redisson read lock", Library.REDISSON, READER, PeerLocks::read),
  R_WRITE("Redisson write lock", Library.REDISSON, WHOLE, PeerLocks::write),
  R_SEMAPHORE("`RPermitExpirableSemaphore`", Library.REDISSON, PERMIT, PeerLocks::semaphore),
  R_MULTI("Redisson multi-lock", Library.REDISSON, WHOLE, PeerLocks::multi),
  R_QUORUM(
      "Redisson multi-lock over the servers",
      Library.REDISSON,
      WHOLE,
      PeerLocks::multiAcrossServers),
  R_SET_NX("`SET NX` on Redisson", Library.REDISSON, WINDOW, PeerLocks::setIfAbsent),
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
  SHEDLOCK("ShedLock", Library.SPRING, WINDOW, PeerLocks::shedLock),
  SHEDLOCK_JDBC(
      "ShedLock, JDBC",
      Library.SPRING,
      WHOLE,
      peers -> JdbcPeerLocks.shedLock(peers.url.toString())),
  SPRING_JDBC(
      "`JdbcLockRegistry`",
      Library.SPRING,
      WHOLE,
      peers -> JdbcPeerLocks.registry(peers.url.toString())),
  SET_NX("bare `SET NX` on Jedis", Library.JEDIS, WHOLE, PeerLocks::setNx),
  ONE_ROUND_TRIP("one round trip, no lock", Library.JEDIS, NONE, PeerLocks::onePing),
  IN_JVM("`ReentrantLock`, all in one JVM", Library.JDK, WHOLE, PeerLocks::inJvm);

  /** Contenders on one library share JVMs, and so their warm-up. */
  enum Library {
    LOCKWEAVE,
    BASELINE,
    REDISSON,
    SPRING,
    JEDIS,
    JDK
  }

  final String label;
  final Library library;
  final Share share;
  final Function<PeerLocks, LockedRunner> runner;

  Contender(String label, Share share, BiConsumer<LockedService, Order> woven) {
    this(
        label,
        Library.LOCKWEAVE,
        share,
        peers -> (order, body) -> woven.accept(new LockedService(body), order));
  }

  Contender(String label, Library library, Share share, Function<PeerLocks, LockedRunner> runner) {
    this.label = label;
    this.library = library;
    this.share = share;
    this.runner = runner;
  }

  /** The contender on the same keys that this one must keep out. */
  Contender conflicting() {
    return switch (this) {
      case READ -> WRITE;
      case R_READ -> R_WRITE;
      default -> this;
    };
  }
}
