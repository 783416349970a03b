package dev.lockweave.store.redis;

import dev.lockweave.host.AdaptiveYield;
import io.netty.channel.SelectStrategy;
import io.netty.util.IntSupplier;

/**
 * Keeps the event loop awake for a moment while a caller is {@linkplain AdaptiveYield yielding}.
 * With Redis on the same machine, the loop would otherwise spend most of its time on going to sleep
 * and being woken, which happens twice in each call. At any other time this is Netty's default.
 */
final class PollingSelectStrategy implements SelectStrategy {
  /** A caller may also be yielding for a hand-over, which gives the loop nothing to do. */
  private static final int MAX_EMPTY_POLLS = 64;

  private int emptyPolls;

  @Override
  @SuppressWarnings("ThreadPriorityCheck")
  public int calculateStrategy(IntSupplier selectNow, boolean hasTasks) throws Exception {
    if (!hasTasks) {
      if (emptyPolls >= MAX_EMPTY_POLLS || !AdaptiveYield.isAnyThreadYielding()) {
        emptyPolls = 0;
        return SELECT;
      }
      Thread.yield();
    }
    int ready = selectNow.get();
    emptyPolls = hasTasks || ready > 0 ? 0 : emptyPolls + 1;
    return ready;
  }
}
