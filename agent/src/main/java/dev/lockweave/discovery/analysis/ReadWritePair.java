package dev.lockweave.discovery.analysis;

import dev.lockweave.discovery.trace.MethodCall;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** A write that depends on an earlier read, as seen in one call. */
final class ReadWritePair {
  final RaceKind kind;
  final RowAccess read;
  final RowAccess write;

  /** The innermost call that spans both. */
  final MethodCall span;

  /** Whether the write adds a row or a value that the read looked for, and is not of a row read. */
  final boolean claimsValue;

  /** What identifies the rows at stake, by column. */
  final Map<String, Set<Long>> rowKey;

  ReadWritePair(
      RaceKind kind,
      RowAccess read,
      RowAccess write,
      MethodCall span,
      boolean claimsValue,
      Map<String, Set<Long>> rowKey) {
    this.kind = kind;
    this.read = read;
    this.write = write;
    this.span = span;
    this.claimsValue = claimsValue;
    this.rowKey = rowKey;
  }

  String table() {
    return write.table.table;
  }

  /** Pairs of one method with an equal subject need the same lock. */
  List<Object> subject() {
    return claimsValue ? Arrays.asList(table(), new TreeSet<>(rowKey.keySet())) : rowsOf(table());
  }

  /** The subject of the pairs that update the rows that they read. */
  static List<Object> rowsOf(String table) {
    return Arrays.asList(table, "rows");
  }
}
