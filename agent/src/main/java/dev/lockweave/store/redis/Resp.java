package dev.lockweave.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.handler.codec.DecoderException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Redis's protocol, version 2. A reply is a Long, a String, a List or a {@link Fault}. */
final class Resp {
  private static final int CRLF = '\r' << 8 | '\n';

  private Resp() {}

  static void write(ByteBuf out, List<String> command) {
    header(out, '*', command.size());
    for (String argument : command) {
      int length = ByteBufUtil.utf8Bytes(argument);
      header(out, '$', length);
      ByteBufUtil.reserveAndWriteUtf8(out, argument, length);
      out.writeShort(CRLF);
    }
  }

  /** The next reply, or null if part of it has yet to arrive. Nil reads as empty. */
  static @Nullable Object read(ByteBuf in) {
    int start = in.readerIndex();
    int end = in.indexOf(start, in.writerIndex(), (byte) '\n');
    if (end < 0) {
      return null;
    }
    in.readerIndex(end + 1);
    switch (in.getByte(start)) {
      case ':':
        return number(in, start, end);
      case '+':
        return in.toString(start + 1, end - start - 2, UTF_8);
      case '-':
        return new Fault(in.toString(start + 1, end - start - 2, UTF_8), false);
      case '$':
        return text(in, (int) number(in, start, end));
      case '*':
        return list(in, (int) number(in, start, end));
      default:
        throw new DecoderException("the server does not speak Redis's protocol");
    }
  }

  private static @Nullable String text(ByteBuf in, int length) {
    if (length < 0) {
      return "";
    }
    if (in.readableBytes() - 2 < length) {
      return null;
    }
    String text = in.toString(in.readerIndex(), length, UTF_8);
    in.skipBytes(length + 2);
    return text;
  }

  private static @Nullable List<Object> list(ByteBuf in, int size) {
    List<Object> items = new ArrayList<>();
    while (items.size() < size) {
      Object item = read(in);
      if (item == null) {
        return null;
      }
      items.add(item);
    }
    return items;
  }

  private static long number(ByteBuf in, int start, int end) {
    boolean negative = in.getByte(start + 1) == '-';
    long number = 0;
    for (int i = start + (negative ? 2 : 1); i < end - 1; i++) {
      number = number * 10 + in.getByte(i) - '0';
    }
    return negative ? -number : number;
  }

  private static void header(ByteBuf out, char type, int number) {
    out.writeByte(type);
    digits(out, number);
    out.writeShort(CRLF);
  }

  private static void digits(ByteBuf out, int number) {
    if (number > 9) {
      digits(out, number / 10);
    }
    out.writeByte('0' + number % 10);
  }
}
