package dev.lockweave.instrument.match;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The fields of one message in the wire format of Protocol Buffers. */
final class ProtobufMessage {
  private static final int VARINT = 0;
  private static final int FIXED_64 = 1;
  private static final int LENGTH_DELIMITED = 2;

  /** By field number. A value is an Integer, or a ByteBuffer with a text or a nested message. */
  private final Map<Integer, List<Object>> fields = new HashMap<>();

  /** Reads all that remains, and throws a {@link RuntimeException} if it is malformed. */
  ProtobufMessage(ByteBuffer in) {
    while (in.hasRemaining()) {
      int tag = varint(in);
      int wireType = tag & 7;
      Object value =
          wireType == VARINT
              ? varint(in)
              : take(in, wireType == LENGTH_DELIMITED ? varint(in) : wireType == FIXED_64 ? 8 : 4);
      fields.computeIfAbsent(tag >>> 3, absent -> new ArrayList<>()).add(value);
    }
  }

  /** Reads a length, and then a message of that length. */
  static ProtobufMessage delimited(ByteBuffer in) {
    return new ProtobufMessage(take(in, varint(in)));
  }

  boolean has(int field) {
    return fields.containsKey(field);
  }

  int number(int field, int fallback) {
    List<Object> values = fields.get(field);
    return values == null ? fallback : (Integer) values.get(0);
  }

  /** An absent message reads as one without fields. */
  ProtobufMessage message(int field) {
    return has(field) ? messages(field).get(0) : new ProtobufMessage(ByteBuffer.allocate(0));
  }

  List<ProtobufMessage> messages(int field) {
    List<ProtobufMessage> messages = new ArrayList<>();
    for (Object value : fields.getOrDefault(field, Collections.emptyList())) {
      messages.add(new ProtobufMessage(((ByteBuffer) value).duplicate()));
    }
    return messages;
  }

  private static ByteBuffer take(ByteBuffer in, int length) {
    ByteBuffer part = in.slice();
    part.limit(length);
    in.position(in.position() + length);
    return part;
  }

  private static int varint(ByteBuffer in) {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = in.get();
      value |= (long) (next & 0x7f) << shift;
      if (next >= 0) {
        return (int) value;
      }
    }
  }
}
