package dev.lockweave.cli;

import com.grack.nanojson.JsonObject;
import dev.lockweave.monitoring.fleet.Fleet;
import dev.lockweave.monitoring.fleet.KeyDisagreement;
import dev.lockweave.monitoring.fleet.NodeStatus;
import dev.lockweave.monitoring.fleet.RuleStatus;
import dev.lockweave.rules.Settings;
import dev.lockweave.store.StoreAdmin;
import dev.lockweave.text.Printable;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "nodes",
    description = "List the live nodes and their rules. Exit 1 if they key a lock differently.")
final class NodesCommand extends StoreCommand {
  @Mixin final JsonOption json = new JsonOption();

  @Override
  int run(Settings settings, StoreAdmin admin, PrintWriter out) {
    Fleet fleet = new Fleet(admin);
    List<KeyDisagreement> disagreements = KeyDisagreement.among(fleet.nodes);
    if (json.isSet) {
      JsonOption.print(fleet.json(), out);
    } else {
      fleet.nodes.forEach(node -> print(node, out));
      disagreements.forEach(disagreement -> print(disagreement, out));
      int count = fleet.nodes.size();
      out.println(
          count == 0
              ? "No node is live."
              : count
                  + (count == 1 ? " node" : " nodes")
                  + (disagreements.isEmpty() ? ", no disagreement." : ", which disagree."));
    }
    return disagreements.isEmpty() ? Cli.FINE : Cli.PROBLEM;
  }

  private static void print(NodeStatus node, PrintWriter out) {
    out.println(Printable.text(node.host + "  pid " + node.pid + "  Lockweave " + node.release));
    if (!node.readable) {
      out.println("This release cannot read that node's status, and has not compared its rules.");
    } else if (node.rules.isEmpty()) {
      out.println("No rules so far.");
    } else {
      table(node).print(out);
    }
    node.unusedAnnotations.forEach(
        annotation -> out.println(Printable.text("No method carries @" + annotation + " so far.")));
    out.println();
  }

  private static TerminalTable table(NodeStatus node) {
    TerminalTable table =
        new TerminalTable(
            "RULE",
            "MODE",
            "ACQUIRED",
            "HELD",
            "WAITING",
            "BUSY",
            "LOST",
            "OBSERVED",
            "OVERLAPS",
            "KEY");
    // Rules of one name share their counts, so a row for each rule would repeat the same calls.
    Map<List<String>, List<RuleStatus>> rows =
        node.rules.stream()
            .collect(
                Collectors.groupingBy(
                    rule -> Arrays.asList(rule.name, rule.mode, rule.keyDefinition.toString()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    for (List<RuleStatus> sameRow : rows.values()) {
      RuleStatus rule = sameRow.get(0);
      String name = rule.name;
      table.row(
          name,
          rule.mode,
          node.count(name, "acquired"),
          node.count(name, "held"),
          node.count(name, "waiting"),
          node.count(name, "busy"),
          node.count(name, "lost"),
          node.count(name, "observed"),
          node.count(name, "overlaps"),
          rule.keyDefinition);
      noteMethods(sameRow, table);
      if (rule.mode.equals("observe")
          && sameRow.stream().mapToInt(each -> each.matched).sum() > 1) {
        node.observedMethods(name).forEach(counts -> table.note(describeObserved(counts)));
      }
      Stream.of("unavailable", "local", "unlocked", "bad_key", "skipped", "unchecked")
          .filter(outcome -> node.count(name, outcome) > 0)
          .forEach(outcome -> table.note(outcome + " calls: " + node.count(name, outcome)));
      if (node.count(name, "wouldFail") > 0) {
        table.note("calls that would fail if enforced: " + node.count(name, "wouldFail"));
      }
    }
    return table;
  }

  private static void noteMethods(List<RuleStatus> rules, TerminalTable table) {
    rules.forEach(rule -> rule.methods().forEach(table::note));
    int unlisted = rules.stream().mapToInt(rule -> rule.matched - rule.methods().size()).sum();
    if (unlisted > 0) {
      table.note("and " + unlisted + " more");
    }
    long unmatched = rules.stream().filter(rule -> rule.matched == 0).count();
    if (unmatched == rules.size()) {
      table.note("matches no method so far");
    } else if (unmatched > 0) {
      table.note(unmatched + " of its " + rules.size() + " rules unmatched so far");
    }
  }

  private static String describeObserved(JsonObject counts) {
    return counts.getString("method")
        + ": "
        + counts.getLong("observed")
        + " observed"
        + unlessZero(counts.getLong("overlaps"), "overlapped")
        + unlessZero(counts.getLong("unchecked"), "unchecked")
        + unlessZero(counts.getLong("wouldFail"), "would fail");
  }

  private static String unlessZero(long count, String label) {
    return count == 0 ? "" : ", " + count + " " + label;
  }

  private static void print(KeyDisagreement disagreement, PrintWriter out) {
    out.println(
        Printable.text(
            "Nodes disagree on '"
                + disagreement.lock
                + "', so their calls may not exclude each other:"));
    disagreement.sides.forEach(
        (keyDefinition, nodes) -> {
          String names = nodes.stream().map(NodeStatus::toString).collect(Collectors.joining(", "));
          out.println(Printable.text("    " + keyDefinition + ": " + names));
        });
    out.println();
  }
}
