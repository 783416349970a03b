package dev.lockweave.lock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.lockweave.store.LockType;
import dev.lockweave.store.local.LocalStore;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** An application's endless recursion overflows in its deepest frames, which are the agent's. */
class StackOverflowTest {
  private final LocalStore store = new LocalStore();
  private final TestNode node = new TestNode(store, "here").warm();
  private final LockSpec spec = TestNode.spec(LockType.EXCLUSIVE);

  @AfterEach
  void close() {
    node.close();
    store.close();
  }

  @Test
  void aRecursionThatReentersLeavesNoLock() throws Exception {
    overflow(() -> nest(depth -> "k", 0));
  }

  @Test
  void aRecursionWithAKeyAtEachLevelLeavesNoLock() throws Exception {
    overflow(() -> nest(depth -> "k" + depth, 0));
  }

  @Test
  void aRecursionThatMakesALockedCallAtEachLevelLeavesNoLock() throws Exception {
    overflow(this::visit);
  }

  private void nest(IntFunction<String> keys, int depth) {
    HeldLock lock = node.take(spec, keys.apply(depth));
    try {
      nest(keys, depth + 1);
    } finally {
      node.locks.awaitStore(lock.release(CallOutcome.FAILED));
    }
  }

  private void visit() {
    node.locks.awaitStore(node.take(spec, "k").release(CallOutcome.COMPLETED));
    visit();
  }

  private void overflow(Runnable recursion) throws Exception {
    node.locks.awaitStore(node.take(spec, "k").release(CallOutcome.COMPLETED));
    for (int shift = 0; shift < 8; shift++) {
      int frames = shift;
      var thrown = new CompletableFuture<Throwable>();
      Runnable task = () -> thrown.complete(catchThrowable(() -> below(frames, recursion)));
      Thread thread = new Thread(null, task, "recursing", 256 * 1024);
      thread.setDaemon(true);
      thread.start();

      assertThat(thrown.get(30, TimeUnit.SECONDS)).isInstanceOf(StackOverflowError.class);
      assertThat(node.locks.isIdle()).as("no lock is held or waited for").isTrue();
    }
  }

  /** Moves the place at which the stack ends. */
  private static void below(int frames, Runnable task) {
    if (frames == 0) {
      task.run();
    } else {
      below(frames - 1, task);
    }
  }
}
