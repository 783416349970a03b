package dev.lockweave.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** When the application fills the heap, any thread of the agent can be the one that is told. */
class RequestDispatcherTest {
  @RegisterExtension final LogLines log = new LogLines();

  private final AtomicBoolean full = new AtomicBoolean();
  private final AtomicInteger failedFlushes = new AtomicInteger();
  private final AtomicInteger flushes = new AtomicInteger();
  private final RequestDispatcher dispatcher =
      new RequestDispatcher("The store", Duration.ofSeconds(30));
  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(1) {
        @Override
        public void execute(Runnable task) {
          if (full.get()) {
            throw new OutOfMemoryError("for the test");
          }
          super.execute(task);
        }
      };
  private final StoreTransport granting =
      new StoreTransport() {
        @Override
        public void take(KeyRequestQueue queue) {
          queue
              .unanswered(Integer.MAX_VALUE)
              .forEach(request -> queue.answer(request, StoreReply.DONE));
          queue.handBack();
        }

        @Override
        public void flush() {
          if (full.get()) {
            failedFlushes.incrementAndGet();
            throw new OutOfMemoryError("for the test");
          }
          flushes.incrementAndGet();
        }
      };

  @AfterEach
  void close() {
    thread.shutdownNow();
  }

  @Test
  void aRequestIsAnsweredThoughTheThreadCouldNotBeCalled() throws Exception {
    open();
    full.set(true);
    var reply = dispatcher.acquire(Claims.exclusive("k"));
    full.set(false);

    assertThat(reply.get(30, TimeUnit.SECONDS)).isEqualTo(StoreReply.DONE);
  }

  @Test
  void tidyingGoesOnAfterAnError() throws Exception {
    open();
    full.set(true);
    Claims.eventually().until(() -> failedFlushes.get() > 0);
    int before = flushes.get();
    full.set(false);

    Claims.eventually().until(() -> flushes.get() > before);
    assertThat(log.with("OutOfMemoryError")).isNotEmpty();
  }

  private void open() throws Exception {
    thread.submit(() -> dispatcher.open(thread, granting)).get();
    thread.submit(() -> {}).get();
  }
}
