package dev.lockweave.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockweave.store.Claim;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.redisson.connection.CRC16;

/** A key's slot, channel and side keys. The scripts build the same names, from {@code tagged}. */
final class KeyNames {
  /** Every node listens here, and checks its locks when an operator has released one. */
  static final String EVICTIONS = "lockweave_evictions";

  static final int SLOTS = 16384;

  private static final String RECOVERY = "lockweave_recovery";

  private final boolean cluster;

  /** Whether Redisson uses SPUBLISH here, which only SSUBSCRIBE hears. */
  private final boolean shardChannels;

  KeyNames(boolean cluster, boolean shardChannels) {
    this.cluster = cluster;
    this.shardChannels = shardChannels;
  }

  /** The least number that hashes to the slot. */
  static String keyInSlot(int slot) {
    return Integer.toString(SlotNumbers.LEAST[slot]);
  }

  int slot(String key) {
    if (!cluster) {
      return 0;
    }
    String tag = hashTag(key);
    return hash(tag.isEmpty() ? key : tag);
  }

  /** Where probe.lua records the grace period of the master whose highest slot this is. */
  String recoveryRecord(int slot) {
    return cluster ? RECOVERY + ":{" + keyInSlot(slot) + '}' : RECOVERY;
  }

  String channel(Claim claim) {
    switch (claim.terms.type) {
      case READ:
      case WRITE:
        return "redisson_rwlock:" + tagged(claim.key);
      case FAIR:
        return "lockweave_turn:" + tagged(claim.key);
      default:
        return "redisson_lock__channel:" + tagged(claim.key);
    }
  }

  /** The keys beside a lock that a script may use for this owner. */
  List<String> sideKeys(String key, String owner) {
    return Arrays.asList(
        tagged(key) + ':' + owner + ":rwlock_timeout:1",
        tagged(key) + ":lockweave_evicted:" + owner);
  }

  /** The three arguments that common.lua reads, for a script on this key. */
  List<String> commonArguments(String key, String knownServers) {
    return new ArrayList<>(
        Arrays.asList(shardChannels ? "spublish" : "publish", slotTag(key), knownServers));
  }

  private String tagged(String key) {
    String slotTag = slotTag(key);
    return !slotTag.isEmpty() || key.contains("{") ? slotTag + key : '{' + key + '}';
  }

  /** Empty, unless the key has braces but no hash tag, so that Redisson's names leave its slot. */
  private String slotTag(String key) {
    boolean needed = cluster && (key.contains("{") || key.contains("}")) && hashTag(key).isEmpty();
    return needed ? '{' + keyInSlot(slot(key)) + '}' : "";
  }

  private static String hashTag(String key) {
    int open = key.indexOf('{');
    int close = open < 0 ? -1 : key.indexOf('}', open);
    return close < 0 ? "" : key.substring(open + 1, close);
  }

  private static int hash(String text) {
    return CRC16.crc16(text.getBytes(UTF_8)) % SLOTS;
  }

  /** Built on first use, which only a cluster needs. */
  private static final class SlotNumbers {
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

    private SlotNumbers() {}
  }
}
