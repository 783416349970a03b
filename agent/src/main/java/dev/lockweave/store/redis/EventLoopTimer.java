package dev.lockweave.store.redis;

import dev.lockweave.host.DaemonThreads;
import io.netty.channel.EventLoop;
import io.netty.util.HashedWheelTimer;
import io.netty.util.Timeout;
import io.netty.util.Timer;
import io.netty.util.TimerTask;
import java.lang.reflect.Field;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.redisson.connection.ServiceManager;

/** Runs Redisson's timers on the event loop. Its own timer is a non-daemon thread. */
final class EventLoopTimer extends HashedWheelTimer {
  private final EventLoop loop;
  private volatile boolean stopped;

  private EventLoopTimer(EventLoop loop) {
    super(DaemonThreads.named("timer"), 1, TimeUnit.SECONDS, 1, false);
    this.loop = loop;
  }

  /** Replaces the timer before its thread has started. Redisson has no setting for it. */
  static void install(ServiceManager services, EventLoop loop) {
    services.getTimer().stop();
    try {
      Field timer = ServiceManager.class.getDeclaredField("timer");
      timer.setAccessible(true);
      timer.set(services, new EventLoopTimer(loop));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public Timeout newTimeout(TimerTask task, long delay, TimeUnit unit) {
    return new ScheduledTimeout(task, delay, unit);
  }

  @Override
  public Set<Timeout> stop() {
    stopped = true;
    return super.stop();
  }

  private final class ScheduledTimeout implements Timeout {
    private final TimerTask task;
    private final Future<?> future;

    ScheduledTimeout(TimerTask task, long delay, TimeUnit unit) {
      this.task = task;
      future = loop.schedule(this::fire, delay, unit);
    }

    private boolean fire() throws Exception {
      if (!stopped) {
        task.run(this);
      }
      return true;
    }

    @Override
    public Timer timer() {
      return EventLoopTimer.this;
    }

    @Override
    public TimerTask task() {
      return task;
    }

    @Override
    public boolean isExpired() {
      return future.isDone() && !future.isCancelled();
    }

    @Override
    public boolean isCancelled() {
      return future.isCancelled();
    }

    @Override
    public boolean cancel() {
      return future.cancel(false);
    }
  }
}
