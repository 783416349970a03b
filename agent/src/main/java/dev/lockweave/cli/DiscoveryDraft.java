package dev.lockweave.cli;

import com.grack.nanojson.JsonObject;
import dev.lockweave.cli.scan.DraftRules;
import dev.lockweave.cli.scan.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns the report of a watched JVM into a rules file, with the evidence as comments. */
final class DiscoveryDraft {
  private DiscoveryDraft() {}

  static List<String> yaml(JsonObject report) {
    List<Finding> findings =
        objects(report, "findings").stream()
            .map(DiscoveryDraft::finding)
            .collect(Collectors.toList());
    String source = "from " + report.getLong("analysedStatements") + " SQL statement(s)";
    return new DraftRules(findings).yaml("discover", source, comments(report));
  }

  private static List<String> comments(JsonObject report) {
    List<String> lines = new ArrayList<>();
    if (report.getLong("statements") == 0) {
      lines.add("No SQL ran. Use the application's features while 'discover' is watching.");
    }
    if (report.getLong("unwatchedStatements") > 0) {
      lines.add(
          report.getLong("unwatchedStatements")
              + " statement(s) ran outside the application's own methods, or in a call that had"
              + " already begun.");
      lines.add("If its code was taken for a library's, name its package with --package.");
    }
    long skipped =
        report.getLong("statements")
            - report.getLong("unwatchedStatements")
            - report.getLong("analysedStatements");
    if (skipped > 0) {
      lines.add(skipped + " more statement(s) were skipped, since busy methods are only sampled.");
    }
    if (report.getBoolean("reachedMethodLimit")) {
      lines.add(
          "There are too many methods to watch them all. Take a part at a time with --package.");
    }
    if (report.getBoolean("missedSql")) {
      lines.add("Some statements were prepared before 'discover' began, or were too long to read.");
    }
    if (report.getLong("unparsedStatements") > 0) {
      lines.add(report.getLong("unparsedStatements") + " statement(s) could not be parsed:");
      for (JsonObject unparsed : objects(report, "unparsed")) {
        lines.add("  " + unparsed.getLong("seen") + " x " + unparsed.getString("sql"));
      }
    }
    if (!objects(report, "safe").isEmpty()) {
      lines.add("These read and then write, but need no rule:");
      for (JsonObject safe : objects(report, "safe")) {
        lines.add("  " + safe.getString("method") + ": " + safe.getString("reason"));
      }
    }
    return lines;
  }

  private static Finding finding(JsonObject found) {
    List<JsonObject> races = objects(found, "races");
    String reason =
        races.stream()
            .map(
                race ->
                    race.getString("description")
                        + " (seen in "
                        + race.getLong("seen")
                        + " call(s))")
            .collect(
                Collectors.joining(
                    "; ", "On table " + races.get(0).getString("table") + ", it ", "."));
    Finding finding = new Finding(reason, found.getString("method"), found.getString("signature"));
    JsonObject rule = found.getObject("rule");
    if (rule == null) {
      return finding.noRule(
          "It is in a lambda or an anonymous class that no method of the application called."
              + " Name that class's method yourself, if it has one.");
    }
    Stream.of("method", "name", "key", "each", "when")
        .filter(rule::has)
        .forEach(field -> finding.set(field, Objects.requireNonNull(rule.get(field))));
    races.forEach(race -> addEvidence(race, finding));
    String confidence = found.getString("keyConfidence");
    return finding.note(
        (confidence.equals("none") ? "No key, so one lock: " : "The key is " + confidence + ": ")
            + found.getString("keyEvidence")
            + ".");
  }

  private static void addEvidence(JsonObject race, Finding finding) {
    for (JsonObject pair : objects(race, "statements")) {
      finding
          .note("  read:  " + pair.getString("read"))
          .note("  write: " + pair.getString("write"));
    }
    if (race.has("duplicatedColumns")) {
      String columns =
          race.getArray("duplicatedColumns").stream()
              .map(String::valueOf)
              .collect(Collectors.joining(", ", "(", ")"));
      if (race.isNull("uniqueConstraint")) {
        finding.note("If a unique constraint covers " + columns + ", the race ends in an error.");
      } else if (race.getBoolean("uniqueConstraint")) {
        finding.note("A unique constraint covers " + columns + ", so the race ends in an error.");
      } else {
        finding.note("No unique constraint covers " + columns + ", so nothing stops the race.");
      }
    }
    for (JsonObject update : objects(race, "unlockedUpdates")) {
      finding.warn(
          String.format(
              "%s changes %s.%s without this lock, so this method can still overwrite that change."
                  + " Give it a rule with the same name.",
              update.getString("method"), race.getString("table"), update.getString("column")));
    }
    if (!race.isNull("enforcedRuleOnTable")) {
      finding.warn(
          "The enforced rule '"
              + race.getString("enforcedRuleOnTable")
              + "' guards this table too. Use its name and its key here.");
    }
  }

  private static List<JsonObject> objects(JsonObject parent, String field) {
    return parent.getArray(field).stream().map(JsonObject.class::cast).collect(Collectors.toList());
  }
}
