package dev.lockweave.discovery;

import com.grack.nanojson.JsonArray;
import com.grack.nanojson.JsonObject;
import dev.lockweave.discovery.analysis.ProposedRule;
import dev.lockweave.discovery.analysis.RaceAnalysis;
import dev.lockweave.discovery.analysis.RacingMethod;
import dev.lockweave.discovery.analysis.RulePlanner;
import dev.lockweave.discovery.trace.TraceCollector;
import dev.lockweave.instrument.match.MethodDeclaration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * What has been found so far, as the JSON that {@code discover --json} prints. It holds no values.
 */
final class DiscoveryReport {
  private final TraceCollector collector;
  private final RaceAnalysis analysis;
  private final DatabaseSchema schema;

  DiscoveryReport(TraceCollector collector, RaceAnalysis analysis, DatabaseSchema schema) {
    this.collector = collector;
    this.analysis = analysis;
    this.schema = schema;
  }

  JsonObject toJson() {
    JsonArray findings = new JsonArray();
    RulePlanner.plan(analysis.races()).forEach(rule -> findings.add(finding(rule)));
    JsonArray safe = new JsonArray();
    analysis
        .safeMethods()
        .forEach(
            (method, why) ->
                safe.add(JsonObject.builder().value("method", method).value("reason", why).done()));
    JsonArray unparsed = new JsonArray();
    analysis
        .unparsed()
        .forEach(
            (sql, seen) ->
                unparsed.add(
                    JsonObject.builder().value("sql", sql).value("seen", (long) seen).done()));
    return JsonObject.builder()
        .value("watchedMethods", collector.watchedMethods())
        .value("statements", collector.statements())
        .value("analysedStatements", analysis.statements())
        .value("unwatchedStatements", collector.unwatchedStatements())
        .value("unparsedStatements", analysis.unparsedStatements())
        .value("missedSql", collector.missedSql())
        .value("findings", findings)
        .value("safe", safe)
        .value("unparsed", unparsed)
        .done();
  }

  private JsonObject finding(ProposedRule rule) {
    JsonArray races = new JsonArray();
    rule.races.forEach(race -> races.add(race(race)));
    return JsonObject.builder()
        .value("method", rule.method().pattern)
        .value("signature", signature(rule.method().declaration))
        .value("rule", rule.method().canHaveRule ? fields(rule) : null)
        .value("keyConfidence", rule.confidence.name().toLowerCase(Locale.ROOT))
        .value("keyEvidence", rule.keyEvidence)
        .value("races", races)
        .done();
  }

  private static JsonObject fields(ProposedRule rule) {
    JsonObject fields = new JsonObject();
    fields.put("method", rule.method().pattern);
    fields.put("name", rule.lockName);
    if (!rule.expressions.isEmpty()) {
      fields.put(
          rule.locksEach ? "each" : "key",
          rule.expressions.size() == 1 ? rule.expressions.get(0) : new JsonArray(rule.expressions));
    }
    if (rule.when != null) {
      fields.put("when", rule.when);
    }
    fields.put("mode", "observe");
    return fields;
  }

  private JsonObject race(RacingMethod race) {
    JsonArray statements = new JsonArray();
    for (List<String> pair : race.statements()) {
      statements.add(
          JsonObject.builder().value("read", pair.get(0)).value("write", pair.get(1)).done());
    }
    JsonArray overwritten = new JsonArray();
    for (List<String> update : analysis.updatesOverwrittenBy(race)) {
      overwritten.add(
          JsonObject.builder()
              .value("column", update.get(0))
              .value("method", update.get(1))
              .done());
    }
    JsonObject json =
        JsonObject.builder()
            .value("kind", race.kind().name().toLowerCase(Locale.ROOT).replace('_', '-'))
            .value("description", race.kind().description)
            .value("table", race.table)
            .value("seen", race.calls())
            .value("statements", statements)
            .value("unlockedUpdates", overwritten)
            .value("enforcedRuleOnTable", analysis.enforcedLockOf(race.table))
            .done();
    Set<String> columns = race.duplicatedColumns();
    if (!columns.isEmpty()) {
      json.put("duplicatedColumns", new JsonArray(columns));
      json.put("uniqueConstraint", schema.isUnique(race.table, columns));
    }
    return json;
  }

  private static String signature(MethodDeclaration method) {
    List<String> parameters = new ArrayList<>();
    for (String type : method.parameterTypes()) {
      int index = parameters.size();
      parameters.add(
          type.substring(type.lastIndexOf('.') + 1)
              + (index < method.argumentNames.size() ? " " + method.argumentNames.get(index) : ""));
    }
    return method.name + "(" + String.join(", ", parameters) + ")";
  }
}
