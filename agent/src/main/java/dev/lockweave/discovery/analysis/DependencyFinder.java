package dev.lockweave.discovery.analysis;

import dev.lockweave.discovery.sql.ColumnAssignment;
import dev.lockweave.discovery.sql.TableAccess.Verb;
import dev.lockweave.discovery.trace.ArgumentValues;
import dev.lockweave.discovery.trace.Fingerprint;
import dev.lockweave.discovery.trace.MethodCall;
import dev.lockweave.discovery.trace.MethodChecks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds, in one trace, the writes that depend on an earlier read of the same table. */
final class DependencyFinder {
  /** Who last changed or used a row, and when, is not worth a lock. */
  private static final Pattern AUDIT_COLUMN =
      Pattern.compile(
          "(last|gmt)?_?(creat|updat|modif|chang)\\w*?_?(by|at|on|time|date|user|user_?id)"
              + "|(last_?)?login_?(ip|date|time|at)|last_login|gmt_\\w+|last_modified|modified|updated|updater|modifier");

  final List<ReadWritePair> pairs = new ArrayList<>();

  /** Inserts that went ahead although the read found rows, so that the read was no check. */
  final List<ReadWritePair> disproved = new ArrayList<>();

  private final List<RowAccess> accesses;

  /** A read that served a write in some call has nothing to do with writes outside that call. */
  private final Map<RowAccess, MethodCall> usedIn = new HashMap<>();

  DependencyFinder(List<RowAccess> accesses) {
    this.accesses = accesses;
    for (int i = 0; i < accesses.size(); i++) {
      RowAccess write = accesses.get(i);
      if (!write.is(Verb.SELECT)) {
        List<RowAccess> reads = readsBefore(i);
        if (write.is(Verb.UPDATE)) {
          findReadOfSameRow(write, reads);
        }
        findChecksForAbsence(write, reads);
      }
    }
  }

  /** The latest first. An UPDATE that changed nothing has told its caller that a row is absent. */
  private List<RowAccess> readsBefore(int index) {
    RowAccess write = accesses.get(index);
    List<RowAccess> reads = new ArrayList<>();
    for (int i = index - 1; i >= 0; i--) {
      RowAccess earlier = accesses.get(i);
      MethodCall user = usedIn.get(earlier);
      if (earlier.table.table.equals(write.table.table)
          && (earlier.is(Verb.SELECT)
              || (write.is(Verb.INSERT) && earlier.execution.foundNothing()))
          && (user == null || user.encloses(write.call()))) {
        reads.add(earlier);
      }
    }
    return reads;
  }

  /**
   * The latest read need not be the one that counts: a {@code save(entity)} may read the row again,
   * but it writes what its caller computed from an earlier read.
   */
  private void findReadOfSameRow(RowAccess write, List<RowAccess> reads) {
    for (RowAccess read : reads) {
      MethodCall span = read.call().spanning(write.call());
      RaceKind kind = span != null && read.hasRowOf(write) ? dependency(read, write, span) : null;
      if (span != null && kind != null) {
        Map<String, Set<Long>> rowKey = write.variableKeys();
        read.variableKeys().forEach(rowKey::putIfAbsent);
        add(new ReadWritePair(kind, read, write, span, false, rowKey));
        return;
      }
    }
  }

  private @Nullable RaceKind dependency(RowAccess read, RowAccess write, MethodCall span) {
    ArgumentValues arguments = span.arguments;
    if (arguments == null) {
      return null;
    }
    List<MethodChecks> checks = checksBetween(read, write, span);
    RaceKind found = null;
    for (Map.Entry<String, ColumnAssignment> assignment : write.table.assignments.entrySet()) {
      String column = assignment.getKey();
      long value = write.assigned(column);
      // Writing the value by which the row was found changes nothing that was read.
      if (AUDIT_COLUMN.matcher(column).matches()
          || !read.table.reads(column)
          || write.requires(column, value)
          || read.requires(column, value)) {
        continue;
      }
      boolean tested = checks.stream().anyMatch(method -> method.tests(column));
      boolean singledOut = read.table.singlesOut(column);
      boolean computed =
          value != Fingerprint.NONE
              && !arguments.contains(value)
              && !write.assignsConstantTo(column);
      if (assignment.getValue().isRelative) {
        boolean lowers = assignment.getValue().subtracts || isNegative(value);
        boolean compares = checks.stream().anyMatch(method -> method.compares);
        if (tested
            || (compares && (singledOut || lowers))
            || (computed && Fingerprint.isQuantity(value) && read.execution.returned(value))) {
          found = RaceKind.CHECK_THEN_UPDATE;
        }
      } else if (computed && Fingerprint.isQuantity(value) && !(tested && isState(column))) {
        return isSequence(read, write, value) ? RaceKind.NEXT_ID : RaceKind.WRITE_BACK;
      } else if ((tested || singledOut) && checks.stream().anyMatch(method -> method.branches)) {
        found = RaceKind.CHECK_THEN_UPDATE;
      } else if (computed && found == null) {
        found = RaceKind.WRITE_BACK;
      }
    }
    return found;
  }

  private static boolean isState(String column) {
    return column.endsWith("status") || column.endsWith("state");
  }

  private static boolean isNegative(long value) {
    return Fingerprint.isWholeNumber(value) && value < 0;
  }

  /** Whether a counter went up by one, and a later insert used it. */
  private boolean isSequence(RowAccess read, RowAccess write, long written) {
    Set<Long> ids = new HashSet<>(Arrays.asList(written - 1, written));
    return write.table.assignments.size() == 1
        && read.execution.returned(written - 1)
        && (write.table.table.contains("seq")
            || accesses.subList(accesses.indexOf(write), accesses.size()).stream()
                .anyMatch(later -> later.is(Verb.INSERT) && later.assignsAnyOf(ids)));
  }

  /** One write may follow several checks, as for a name and an address that must both be unique. */
  private void findChecksForAbsence(RowAccess write, List<RowAccess> reads) {
    Set<Set<String>> checkedColumns = new HashSet<>();
    for (RowAccess read : reads) {
      MethodCall span = read.call().spanning(write.call());
      Map<String, Set<Long>> rowKey = valuesLookedForAndWritten(read, write);
      if (span == null || span.arguments == null || rowKey == null) {
        continue;
      }
      boolean takesNextId = takesNextId(read, write, span.arguments);
      RaceKind kind = takesNextId ? RaceKind.NEXT_ID : RaceKind.CHECK_THEN_INSERT;
      ReadWritePair pair = new ReadWritePair(kind, read, write, span, true, rowKey);
      if (!takesNextId && !couldBeCheck(pair, span.arguments)) {
        continue;
      }
      boolean summarizes = read.table.summarizesRows() || read.table.maxColumn() != null;
      if (takesNextId
          || read.execution.foundNothing()
          || (summarizes && write.is(Verb.INSERT))
          || (summarizes && read.execution.returned(0))) {
        if (checkedColumns.add(rowKey.keySet())) {
          add(pair);
        }
      } else if (read.execution.foundRows() && write.is(Verb.INSERT)) {
        disproved.add(pair);
      }
    }
  }

  /** Returns null if the written row would not have met the read's conditions. */
  private static @Nullable Map<String, Set<Long>> valuesLookedForAndWritten(
      RowAccess read, RowAccess write) {
    Map<String, Set<Long>> shared = new LinkedHashMap<>();
    for (Map.Entry<String, Set<Long>> key : read.variableKeys().entrySet()) {
      long written = write.assigned(key.getKey());
      if (key.getValue().contains(written) && !write.requires(key.getKey(), written)) {
        shared.put(key.getKey(), Collections.singleton(written));
      } else if (!write.table.namesColumns() && write.assignsAnyOf(key.getValue())) {
        shared.put(key.getKey(), key.getValue());
      } else if (written != Fingerprint.NONE) {
        return null;
      }
    }
    return shared;
  }

  private static boolean takesNextId(RowAccess read, RowAccess write, ArgumentValues arguments) {
    String max = read.table.maxColumn();
    String highestFirst = read.table.descendingColumn();
    if (!write.is(Verb.INSERT)) {
      return false;
    } else if (max != null) {
      long written = write.assigned(max);
      return !write.table.namesColumns()
          || (written != Fingerprint.NONE
              && (read.execution.returned(written - 1) || !arguments.contains(written)));
    }
    return highestFirst != null && read.execution.returned(write.assigned(highestFirst) - 1);
  }

  /** An ORM looks for a row before it saves one, but no other call can have the same random id. */
  private static boolean couldBeCheck(ReadWritePair pair, ArgumentValues arguments) {
    return !pair.rowKey.isEmpty()
        && checksBetween(pair.read, pair.write, pair.span).stream()
            .anyMatch(method -> method.branches)
        && pair.rowKey.values().stream()
            .flatMap(Set::stream)
            .anyMatch(value -> !Fingerprint.looksGenerated(value) || arguments.contains(value));
  }

  /** Those of the spanning method, and of the methods that it went through to the read. */
  private static List<MethodChecks> checksBetween(
      RowAccess read, RowAccess write, MethodCall span) {
    List<MethodChecks> checks = new ArrayList<>(Collections.singleton(span.method.checks));
    for (MethodCall call = read.call();
        call != null && !call.encloses(write.call());
        call = call.caller) {
      checks.add(call.method.checks);
    }
    return checks;
  }

  private void add(ReadWritePair pair) {
    pairs.add(pair);
    usedIn.put(pair.read, pair.span);
  }
}
