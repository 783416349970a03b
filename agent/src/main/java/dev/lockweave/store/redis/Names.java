package dev.lockweave.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockweave.store.Claim;
import org.redisson.connection.CRC16;

/** The slot and the channel of a key. The function {@code stem} in common.lua is its twin. */
final class Names {
  /** Every node listens here, and checks its locks when an operator has released one. */
  static final String EVICTIONS = "lockweave_evictions";

  private static final int SLOTS = 16384;

  /** Whether Redisson uses SPUBLISH here, which only SSUBSCRIBE hears. */
  final boolean sharded;

  private final boolean cluster;

  Names(boolean cluster, boolean sharded) {
    this.cluster = cluster;
    this.sharded = sharded;
  }

  int slot(String key) {
    if (!cluster) {
      return 0;
    }
    String tag = tag(key);
    return hash(tag.isEmpty() ? key : tag);
  }

  String channel(Claim claim) {
    String key = claim.key;
    String stem = isAwkward(key) ? slotTag(key) + key : key.contains("{") ? key : '{' + key + '}';
    switch (claim.terms.type) {
      case READ:
      case WRITE:
        return "redisson_rwlock:" + stem;
      case FAIR:
        return "lockweave_turn:" + stem;
      default:
        return "redisson_lock__channel:" + stem;
    }
  }

  /** Whether the key has braces but no hash tag, so that Redisson's names leave its slot. */
  boolean isAwkward(String key) {
    return cluster && (key.contains("{") || key.contains("}")) && tag(key).isEmpty();
  }

  /** The least number in braces that hashes to the key's slot. */
  String slotTag(String key) {
    return "{" + SlotTags.LEAST[slot(key)] + "}";
  }

  private static String tag(String key) {
    int open = key.indexOf('{');
    int close = open < 0 ? -1 : key.indexOf('}', open);
    return close < 0 ? "" : key.substring(open + 1, close);
  }

  private static int hash(String text) {
    return CRC16.crc16(text.getBytes(UTF_8)) % SLOTS;
  }

  /** Built on first use, which most applications never come to. */
  private static final class SlotTags {
    static final int[] LEAST = new int[SLOTS];

    static {
      for (int number = 1, found = 0; found < SLOTS; number++) {
        int slot = hash(Integer.toString(number));
        if (LEAST[slot] == 0) {
          LEAST[slot] = number;
          found++;
        }
      }
    }

    private SlotTags() {}
  }
}
