package dev.lockweave.discovery.analysis;

import dev.lockweave.discovery.sql.ParsedSql;
import dev.lockweave.discovery.sql.SqlParser;
import dev.lockweave.discovery.sql.SqlTemplate;
import dev.lockweave.discovery.sql.TableAccess.Verb;
import dev.lockweave.discovery.trace.ExecutedSql;
import dev.lockweave.discovery.trace.MethodCall;
import dev.lockweave.discovery.trace.SqlTrace;
import dev.lockweave.discovery.trace.WatchedMethod;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Takes in traces one by one, and keeps a bounded summary of the races in them. Not thread-safe.
 */
public final class RaceAnalysis {
  private static final int MAX_ENTRIES = 1_000;
  private static final int MAX_UNPARSED_LISTED = 50;

  private final SqlParser parser;

  /** By method and subject, like the next. */
  private final Map<List<Object>, RacingMethod> races = new LinkedHashMap<>();

  private final Set<List<Object>> disproved = new HashSet<>();
  private final Map<String, String> safeMethods = new TreeMap<>();
  private final Map<String, String> enforcedLockByTable = new HashMap<>();
  private final Map<String, Long> unparsed = new LinkedHashMap<>();
  private final RelativeUpdates relativeUpdates = new RelativeUpdates();
  private Map<String, String> enforcedLocks = Collections.emptyMap();
  private long statements;
  private long unparsedStatements;

  public RaceAnalysis(SqlParser parser) {
    this.parser = parser;
  }

  /** Takes the name of an enforced rule by each method that it selects. */
  public void setEnforcedLocks(Map<String, String> enforcedLocks) {
    this.enforcedLocks = enforcedLocks;
  }

  public void add(SqlTrace trace) {
    Map<ExecutedSql, ParsedSql> parsed = new LinkedHashMap<>();
    List<RowAccess> accesses = new ArrayList<>();
    for (ExecutedSql execution : trace.statements()) {
      SqlTemplate template = SqlTemplate.of(execution.sql);
      ParsedSql sql = parser.parse(template);
      count(sql);
      parsed.put(execution, sql);
      accesses.addAll(RowAccess.of(execution, template, sql));
    }
    accesses.forEach(relativeUpdates::add);
    DependencyFinder dependencies = new DependencyFinder(accesses);
    Safeguards safeguards = new Safeguards(accesses, parsed, enforcedLocks);
    Map<ReadWritePair, MethodCall> callToLock = new LinkedHashMap<>();
    for (ReadWritePair pair : dependencies.pairs) {
      String whySafe = safeguards.whySafe(pair);
      if (whySafe == null) {
        callToLock.put(pair, callToLock(pair, accesses));
      } else {
        noteSafe(lockable(pair.span).method, whySafe);
        String rule = safeguards.enforcedLock(pair);
        if (rule != null && enforcedLockByTable.size() < MAX_ENTRIES) {
          enforcedLockByTable.put(pair.table(), rule);
        }
      }
    }
    for (ReadWritePair pair : dependencies.disproved) {
      if (disproved.size() < MAX_ENTRIES) {
        disproved.add(Arrays.asList(callToLock(pair, accesses).method, pair.subject()));
      }
    }
    widenWithinTransactions(callToLock);
    Map<List<Object>, List<ReadWritePair>> byCallAndSubject = new LinkedHashMap<>();
    callToLock.forEach(
        (pair, call) ->
            byCallAndSubject
                .computeIfAbsent(Arrays.asList(call, pair.subject()), absent -> new ArrayList<>())
                .add(pair));
    byCallAndSubject.forEach((key, pairs) -> addCall((MethodCall) key.get(0), pairs, accesses));
  }

  private void count(ParsedSql sql) {
    statements++;
    if (!sql.isUnderstood) {
      unparsedStatements++;
      if (unparsed.size() < MAX_UNPARSED_LISTED || unparsed.containsKey(sql.text)) {
        unparsed.merge(sql.text, 1L, Long::sum);
      }
    }
  }

  /**
   * The lock must come before the transaction's first read. Under repeatable read, MySQL's default,
   * that read fixes what all later ones see, so a lock taken after it would guard stale values.
   */
  private static MethodCall callToLock(ReadWritePair pair, List<RowAccess> accesses) {
    MethodCall call =
        accesses.stream()
            .filter(access -> access.is(Verb.SELECT) && access.sharesTransactionWith(pair.read))
            .findFirst()
            .map(first -> pair.span.spanning(first.call()))
            .orElse(pair.span);
    return lockable(call);
  }

  /** A lambda stands for the method that it is written in, and not for the helper that runs it. */
  private static MethodCall lockable(MethodCall innermost) {
    for (MethodCall call = innermost; call != null; call = call.caller) {
      if (call.method.canHaveRule && call.method.contains(innermost.method)) {
        return call;
      }
    }
    return innermost;
  }

  /** The rows that one transaction changes are locked together, or two of them could deadlock. */
  private static void widenWithinTransactions(Map<ReadWritePair, MethodCall> callToLock) {
    for (Map.Entry<ReadWritePair, MethodCall> inner : callToLock.entrySet()) {
      for (Map.Entry<ReadWritePair, MethodCall> outer : callToLock.entrySet()) {
        if (outer.getKey().write.sharesTransactionWith(inner.getKey().write)
            && outer.getKey().table().equals(inner.getKey().table())
            && outer.getValue().encloses(inner.getValue())) {
          inner.setValue(outer.getValue());
        }
      }
    }
  }

  private void addCall(MethodCall call, List<ReadWritePair> pairs, List<RowAccess> accesses) {
    ReadWritePair first = pairs.get(0);
    List<Object> identity = Arrays.asList(call.method, first.subject());
    if (races.size() >= MAX_ENTRIES && !races.containsKey(identity)) {
      return;
    }
    List<RowAccess> relatedWrites =
        accesses.stream()
            .filter(write -> !first.claimsValue && write.is(Verb.UPDATE))
            .filter(write -> write.table.table.equals(first.table()) && call.encloses(write.call()))
            .collect(Collectors.toList());
    races
        .computeIfAbsent(identity, absent -> new RacingMethod(call.method, first))
        .addCall(call, pairs, relatedWrites);
  }

  private void noteSafe(WatchedMethod method, String why) {
    if (safeMethods.size() < MAX_ENTRIES) {
      safeMethods.putIfAbsent(method.pattern, why);
    }
  }

  /**
   * Drops the races that a serializable transaction prevents, once the pool turns out to use them.
   */
  public void assumeSerializableByDefault() {
    for (Iterator<RacingMethod> each = races.values().iterator(); each.hasNext(); ) {
      RacingMethod race = each.next();
      if (race.reliesOnDefaultIsolation()) {
        each.remove();
        noteSafe(race.method, Safeguards.SERIALIZABLE);
      }
    }
  }

  public List<RacingMethod> races() {
    Map<List<Object>, RacingMethod> standing = new LinkedHashMap<>(races);
    standing.keySet().removeAll(disproved);
    return new ArrayList<>(standing.values());
  }

  /** Why each method whose write depends on a read needs no rule, by the method's pattern. */
  public Map<String, String> safeMethods() {
    Map<String, String> safe = new TreeMap<>(safeMethods);
    races().forEach(race -> safe.remove(race.method.pattern));
    return safe;
  }

  /** Updates that no rule would cover and that the race could undo, each as column and method. */
  public List<List<String>> updatesOverwrittenBy(RacingMethod race) {
    return relativeUpdates.overwrittenBy(
        race,
        method ->
            races.containsKey(Arrays.asList(method, ReadWritePair.rowsOf(race.table)))
                || enforcedLocks.containsKey(method.declaration.toString()));
  }

  /** The name of an enforced rule that was seen to guard this table's rows. */
  public @Nullable String enforcedLockOf(String table) {
    return enforcedLockByTable.get(table);
  }

  public long statements() {
    return statements;
  }

  public long unparsedStatements() {
    return unparsedStatements;
  }

  /** How often each of the first statements that could not be parsed ran, by its template. */
  public Map<String, Long> unparsed() {
    return unparsed;
  }
}
