package dev.lockweave.store.redis;

import dev.lockweave.text.Printable;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.ssl.SslHandler;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A connection that Redisson has opened and logged in, without Redisson's command handlers: they
 * flush each command by itself, and reconnect unseen, when what was in flight has to be undone.
 */
final class Wire extends ByteToMessageDecoder {
  final CompletableFuture<String> closed = new CompletableFuture<>();

  private final Channel channel;
  private final Deque<Consumer<Object>> awaiting = new ArrayDeque<>();
  private @Nullable Consumer<Object> listener;
  private @Nullable ByteBuf unsent;
  private long silentMillis;
  private boolean silent;

  Wire(Channel channel) {
    this.channel = channel;
    ChannelPipeline pipeline = channel.pipeline();
    while (pipeline.last() != null && !(pipeline.last() instanceof SslHandler)) {
      pipeline.removeLast();
    }
    pipeline.addLast(this);
    if (!channel.isActive()) {
      close("the connection was closed");
    }
  }

  /** Gives all that arrives to {@code listener}, as a subscribed connection needs. */
  void listen(Consumer<Object> listener) {
    this.listener = listener;
  }

  /** Adds a command to the next {@link #flush}. Its reply, or a {@link Fault}, always comes. */
  void write(List<String> command, Consumer<Object> onReply) {
    if (closed.isDone()) {
      onReply.accept(new Fault(closed.join(), true));
      return;
    }
    if (unsent == null) {
      unsent = channel.alloc().ioBuffer(1024);
    }
    Resp.write(unsent, command);
    awaiting.addLast(onReply);
  }

  void flush() {
    ByteBuf bytes = unsent;
    if (bytes != null) {
      unsent = null;
      channel.writeAndFlush(bytes, channel.voidPromise());
    }
  }

  void send(Consumer<Object> onReply, String... command) {
    write(Arrays.asList(command), onReply);
    flush();
  }

  /** Counts silence in ticks, so that a pause of this JVM is not held against the server. */
  void tick(long patienceMillis) {
    silentMillis = awaiting.isEmpty() ? 0 : silentMillis + Masters.TICK_MILLIS;
    if (silentMillis >= patienceMillis + Masters.TICK_MILLIS) {
      silent = true;
      close("no answer within " + Printable.duration(Duration.ofMillis(patienceMillis)));
    }
  }

  boolean wasSilent() {
    return silent;
  }

  void close(String why) {
    if (closed.complete(why)) {
      channel.close();
      if (unsent != null) {
        unsent.release();
        unsent = null;
      }
      Fault fault = new Fault(why, true);
      while (!awaiting.isEmpty()) {
        awaiting.removeFirst().accept(fault);
      }
    }
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> unused) {
    silentMillis = 0;
    int start = in.readerIndex();
    Object reply = Resp.read(in);
    if (reply == null) {
      in.readerIndex(start);
    } else if (listener != null) {
      awaiting.clear();
      listener.accept(reply);
    } else if (!awaiting.isEmpty()) {
      awaiting.removeFirst().accept(reply);
    } else if (reply instanceof Fault) {
      close(((Fault) reply).message);
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) throws Exception {
    super.channelInactive(context);
    close("the connection was closed");
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    close(Fault.describe(cause));
  }
}
