package dev.lockweave.store;

import java.util.concurrent.atomic.AtomicLong;

/** One run of one agent, as other nodes and operators know it. */
public final class NodeIdentity {
  public final String id;
  public final String host;
  public final String pid;

  private final AtomicLong serial = new AtomicLong();

  public NodeIdentity(String id, String host, String pid) {
    this.id = id;
    this.host = host;
    this.pid = pid;
  }

  long nextSerial() {
    return serial.incrementAndGet();
  }
}
