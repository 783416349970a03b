package dev.lockweave.cli;

import dev.lockweave.report.fleet.Disagreement;
import dev.lockweave.report.fleet.Fleet;
import dev.lockweave.report.fleet.RuleStatus;
import dev.lockweave.report.fleet.Status;
import dev.lockweave.rules.Settings;
import dev.lockweave.store.Registry;
import dev.lockweave.text.Json;
import dev.lockweave.text.Printable;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "nodes",
    description = "List the live nodes and their rules. Exit 1 if they key a lock differently.")
final class NodesCommand extends StoreCommand {
  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Override
  int run(Settings settings, Registry registry, PrintWriter out) {
    Fleet fleet = new Fleet(registry);
    List<Disagreement> disagreements = Disagreement.among(fleet.nodes);
    if (json) {
      out.println(Json.of(fleet.json()));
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

  private static void print(Status node, PrintWriter out) {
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

  private static Table table(Status node) {
    Table table =
        new Table(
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
    for (RuleStatus rule : node.rules) {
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
          rule.keying);
      List<String> methods = rule.methods();
      methods.forEach(table::note);
      if (rule.matched == 0) {
        table.note("matches no method so far");
      } else if (rule.matched > methods.size()) {
        table.note("and " + (rule.matched - methods.size()) + " more");
      }
      Stream.of("unavailable", "local", "unlocked", "bad_key")
          .filter(outcome -> node.count(name, outcome) > 0)
          .forEach(outcome -> table.note(outcome + " calls: " + node.count(name, outcome)));
    }
    return table;
  }

  private static void print(Disagreement disagreement, PrintWriter out) {
    out.println(
        Printable.text(
            "Nodes disagree on '"
                + disagreement.lock
                + "', so their calls may not exclude each other:"));
    disagreement.sides.forEach(
        (keying, nodes) -> {
          String names = nodes.stream().map(Status::toString).collect(Collectors.joining(", "));
          out.println(Printable.text("    " + keying + ": " + names));
        });
    out.println();
  }
}
