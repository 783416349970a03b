package dev.lockweave.store;

import dev.lockweave.text.Utf8;
import java.time.Instant;
import java.util.Optional;

/**
 * Who has a lock, in the text that the store keeps as its owner, so that naming the holder costs no
 * write of its own: {@code lw1|<node>|<serial>|<since>|<pid>|<host>|<rule>|<thread>}. The text is a
 * stored format. A bar in a host or rule name is written as a slash.
 */
public final class HolderInfo {
  private static final String FORMAT = "lw1";
  private static final int FIELDS = 8;
  private static final int MAX_NAME_LENGTH = 200;

  /** The id of one run of one agent. */
  public final String node;

  /** When the lock was asked for, by the holder's clock. */
  public final Instant since;

  public final String pid;
  public final String host;
  public final String rule;
  public final String thread;

  private HolderInfo(String[] fields) {
    node = fields[1];
    since = Instant.ofEpochMilli(Long.parseLong(fields[3], Character.MAX_RADIX));
    pid = fields[4];
    host = fields[5];
    rule = fields[6];
    thread = fields[7];
  }

  /** The text for a call on this node that starts now; never the same twice. */
  public static String text(NodeIdentity node, String rule, String thread) {
    return FORMAT
        + '|'
        + node.id
        + '|'
        + Long.toString(node.nextSerial(), Character.MAX_RADIX)
        + '|'
        + Long.toString(System.currentTimeMillis(), Character.MAX_RADIX)
        + '|'
        + node.pid
        + '|'
        + node.host.replace('|', '/')
        + '|'
        + shortened(rule).replace('|', '/')
        + '|'
        + Utf8.encodable(shortened(thread));
  }

  /** Empty for a foreign owner, such as a plain Redisson client. */
  public static Optional<HolderInfo> parse(String text) {
    String[] fields = text.split("\\|", FIELDS);
    boolean ours =
        fields.length == FIELDS && fields[0].equals(FORMAT) && fields[3].matches("[0-9a-z]{1,11}");
    return ours ? Optional.of(new HolderInfo(fields)) : Optional.empty();
  }

  /** An owner's text as a message names it. */
  public static String describe(String text) {
    return parse(text).map(HolderInfo::toString).orElse("a foreign client (" + text + ")");
  }

  private static String shortened(String name) {
    return name.length() <= MAX_NAME_LENGTH
        ? name
        : name.substring(0, name.offsetByCodePoints(MAX_NAME_LENGTH, -1));
  }

  @Override
  public String toString() {
    return "thread '" + thread + "' of pid " + pid + " on " + host;
  }
}
