package dev.lockweave.store.redis;

import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.redisson.api.RTopic;
import org.redisson.api.listener.BaseStatusListener;

/**
 * One attempt to listen to one channel. Once it is made, Redisson makes it again on reconnecting.
 */
interface Topic {
  /** Completes when Redis has confirmed. {@code onResubscribed} may also run just before that. */
  CompletionStage<?> listen(Consumer<String> onMessage, Runnable onResubscribed);

  void stop();

  /** Whether the channel now belongs to another master, so that a new attempt is needed. */
  default boolean hasMoved() {
    return false;
  }

  static Topic of(RTopic topic) {
    return new Topic() {
      @Override
      public CompletionStage<?> listen(Consumer<String> onMessage, Runnable onResubscribed) {
        return topic
            .addListenerAsync(
                new BaseStatusListener() {
                  @Override
                  public void onSubscribe(String channel) {
                    onResubscribed.run();
                  }
                })
            .thenCompose(
                id -> topic.addListenerAsync(String.class, (name, text) -> onMessage.accept(text)));
      }

      @Override
      public void stop() {
        topic.removeAllListenersAsync();
      }
    };
  }
}
