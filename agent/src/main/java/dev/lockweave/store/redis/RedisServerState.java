package dev.lockweave.store.redis;

import java.util.List;

/**
 * What probe.lua last said of one server process. A master is one such server, unless it is a proxy
 * in front of several.
 */
final class RedisServerState {
  /** After a restart or a promotion, holders have this long to put their locks back. */
  static final long GRACE_MILLIS = 4000;

  /** The id of a server whose scripts cannot tell which server they run on. */
  static final String NO_ID = "?";

  /** A key that leads to this server. */
  final String routingKey;

  final String id;
  final ServerInfo info;
  final String epoch;

  /** By the server's clock. */
  final long graceEnd;

  /** Whether other nodes can see {@link #graceEnd}. If not, it is unsafe to put a lock back. */
  final boolean graceIsShared;

  /** Why the probe could not write, or empty. */
  final String writeError;

  final boolean mustDeclareKeys;

  private long clockOffsetMillis;

  /** {@code plainInfo} stands in where the script could not call INFO. */
  RedisServerState(String routingKey, List<Object> reply, String plainInfo) {
    this.routingKey = routingKey;
    setClock((Long) reply.get(0));
    String ownInfo = (String) reply.get(1);
    info = new ServerInfo(ownInfo.isEmpty() ? plainInfo : ownInfo);
    id = ownInfo.isEmpty() || info.replicationId().length() != 40 ? NO_ID : info.replicationId();
    epoch = (String) reply.get(2);
    graceEnd = (Long) reply.get(3);
    graceIsShared = reply.get(4).equals(1L);
    writeError = (String) reply.get(5);
    mustDeclareKeys = reply.get(6).equals(1L);
  }

  /** A reply takes time to arrive, so this errs towards the past, and deadlines end early. */
  void setClock(long serverMillis) {
    clockOffsetMillis = serverMillis - Math.floorDiv(System.nanoTime(), 1_000_000L) - 1;
  }

  long toServerMillis(long nanoTime) {
    return Math.floorDiv(nanoTime, 1_000_000L) + clockOffsetMillis;
  }

  boolean isInGracePeriod() {
    return toServerMillis(System.nanoTime()) <= graceEnd;
  }

  /** Appends what follows a server's id in the list that common.lua reads. */
  void describeTo(StringBuilder list, int number, long deadlineNanos, boolean mayBeImporting) {
    list.append('=').append(number).append(',');
    list.append(toServerMillis(deadlineNanos)).append(',').append(graceEnd);
    list.append(mayBeImporting ? ",1;" : ",0;");
  }
}
