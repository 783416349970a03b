package dev.lockweave.bench;

import java.util.stream.Stream;

/**
 * The shape of the work.
 *
 * @param threads in all the JVMs together
 * @param keys shared out among the threads; {@link #FRESH} gives each call a new one
 */
record Load(int jvms, int threads, int keys, int bodyMicros, int keyLength, int keysPerCall) {
  static final int FRESH = 0;

  static Load of(int threads, int keys) {
    return new Load(1, threads, keys, 0, 0, 1);
  }

  Load jvms(int count) {
    return new Load(count, threads, keys, bodyMicros, keyLength, keysPerCall);
  }

  Load bodyMicros(int micros) {
    return new Load(jvms, threads, keys, micros, keyLength, keysPerCall);
  }

  Load keyLength(int characters) {
    return new Load(jvms, threads, keys, bodyMicros, characters, keysPerCall);
  }

  Load keysPerCall(int count) {
    return new Load(jvms, threads, keys, bodyMicros, keyLength, count);
  }

  String encode() {
    return jvms
        + ","
        + threads
        + ","
        + keys
        + ","
        + bodyMicros
        + ","
        + keyLength
        + ","
        + keysPerCall;
  }

  static Load decode(String text) {
    int[] n = Stream.of(text.split(",")).mapToInt(Integer::parseInt).toArray();
    return new Load(n[0], n[1], n[2], n[3], n[4], n[5]);
  }

  @Override
  public String toString() {
    return (threads == 1 ? "1 thread" : threads + " threads")
        + (jvms == 1 ? "" : " on " + jvms + " JVMs")
        + (keys == FRESH ? ", new keys" : keys == 1 ? ", one key" : ", " + keys + " keys")
        + (keyLength == 0 ? "" : " of " + keyLength + " characters")
        + (keysPerCall == 1 ? "" : ", times " + keysPerCall + " in each call")
        + (bodyMicros == 0 ? "" : ", " + bodyMicros / 1000.0 + " ms body");
  }
}
