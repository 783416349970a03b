package dev.lockweave.bench;

import java.util.stream.Stream;

/**
 * How many JVMs, threads and keys a round uses, and what each call does.
 *
 * @param threads in all the JVMs together
 * @param keys shared out among the threads; {@link #FRESH} gives each call a new one
 */
record Workload(int jvms, int threads, int keys, int bodyMicros, int keyLength, int keysPerCall) {
  static final int FRESH = 0;

  static Workload of(int threads, int keys) {
    return new Workload(1, threads, keys, 0, 0, 1);
  }

  Workload jvms(int count) {
    return new Workload(count, threads, keys, bodyMicros, keyLength, keysPerCall);
  }

  Workload bodyMicros(int micros) {
    return new Workload(jvms, threads, keys, micros, keyLength, keysPerCall);
  }

  Workload keyLength(int characters) {
    return new Workload(jvms, threads, keys, bodyMicros, characters, keysPerCall);
  }

  Workload keysPerCall(int count) {
    return new Workload(jvms, threads, keys, bodyMicros, keyLength, count);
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

  static Workload decode(String text) {
    int[] n = Stream.of(text.split(",")).mapToInt(Integer::parseInt).toArray();
    return new Workload(n[0], n[1], n[2], n[3], n[4], n[5]);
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
