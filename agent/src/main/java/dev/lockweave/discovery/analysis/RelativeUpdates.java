package dev.lockweave.discovery.analysis;

import dev.lockweave.discovery.sql.TableAccess.Verb;
import dev.lockweave.discovery.trace.ArgumentValues;
import dev.lockweave.discovery.trace.MethodCall;
import dev.lockweave.discovery.trace.WatchedMethod;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The methods that run updates such as {@code set n = n + ?}. These need no lock of their own, but
 * a method that writes the same column back can overwrite what they did.
 */
final class RelativeUpdates {
  private static final int MAX_ENTRIES = 500;
  private static final int MAX_LISTED = 3;

  /** By table, column and method: the calls that the update was first seen inside. */
  private final Map<List<String>, Set<WatchedMethod>> enclosingMethods = new LinkedHashMap<>();

  void add(RowAccess access) {
    if (access.is(Verb.UPDATE)) {
      access.table.assignments.forEach(
          (column, assignment) -> {
            if (assignment.isRelative && enclosingMethods.size() < MAX_ENTRIES) {
              add(access, column);
            }
          });
    }
  }

  /** Names the outermost method that was given the row's key, since a rule there could use it. */
  private void add(RowAccess update, String column) {
    Set<WatchedMethod> enclosing = new HashSet<>();
    WatchedMethod named = update.call().method;
    for (MethodCall call = update.call(); call != null; call = call.caller) {
      enclosing.add(call.method);
      ArgumentValues arguments = call.arguments;
      if (call.method.canHaveRule
          && arguments != null
          && update.keys.values().stream()
              .flatMap(Set::stream)
              .anyMatch(value -> !arguments.pathsTo(value).isEmpty())) {
        named = call.method;
      }
    }
    enclosingMethods.putIfAbsent(
        Arrays.asList(update.table.table, column, named.pattern), enclosing);
  }

  /** The first few that the race could overwrite, each as its column and its method. */
  List<List<String>> overwrittenBy(RacingMethod race, Predicate<WatchedMethod> isLocked) {
    List<List<String>> found = new ArrayList<>();
    enclosingMethods.forEach(
        (update, enclosing) -> {
          if (found.size() < MAX_LISTED
              && race.kind() == RaceKind.WRITE_BACK
              && update.get(0).equals(race.table)
              && race.writtenColumns.contains(update.get(1))
              && enclosing.stream().noneMatch(isLocked)) {
            found.add(update.subList(1, 3));
          }
        });
    return found;
  }
}
