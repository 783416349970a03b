package dev.lockweave.cli.scan;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonWriter;
import dev.lockweave.text.Printable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A scan as a rules file, or as JSON. Both are ASCII, which no shell's redirection can garble. */
public final class DraftRules {
  private static final int MOST_LIBRARIES_NAMED = 10;
  private static final Pattern PLAIN = Pattern.compile("\\w[\\w.$#(), \\[\\]-]*");
  private static final Pattern PLAIN_IN_LIST = Pattern.compile("[\\w.$()]+");

  private DraftRules() {}

  public static List<String> yaml(ApplicationScanner scan) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "# Drafted by 'lockweave scan' from "
            + scan.classes
            + " class(es). Nothing here blocks a call:");
    lines.add(
        "# review each rule, run 'check', watch the overlaps, and then set its mode to enforce.");
    if (!scan.leftOut.isEmpty()) {
      lines.add("#");
      lines.add("# Left out as bundled libraries; --libraries or --package takes them in:");
      scan.leftOut.stream()
          .limit(MOST_LIBRARIES_NAMED)
          .forEach(name -> lines.add(comment("", "  " + name)));
      if (scan.leftOut.size() > MOST_LIBRARIES_NAMED) {
        lines.add("#   and " + (scan.leftOut.size() - MOST_LIBRARIES_NAMED) + " more");
      }
    }
    lines.add("store: ${LOCKWEAVE_STORE:-redis://127.0.0.1:6379}");
    lines.add(
        scan.findings.stream().allMatch(found -> found.rule.isEmpty()) ? "rules: []" : "rules:");
    Map<Boolean, List<Finding>> ofMemory = byWhetherTheirLockGuardsMemory(scan.findings);
    List<Finding> last = ofMemory.getOrDefault(true, Collections.emptyList());
    ofMemory.getOrDefault(false, Collections.emptyList()).forEach(finding -> rule(finding, lines));
    if (!last.isEmpty()) {
      lines.add("");
      lines.add(
          "  # ---- Every lock from here on guards state in memory, which each node has its own"
              + " copy of.");
      lines.add("  # ---- Keep those that also guard something shared, and delete the rest.");
      last.forEach(finding -> rule(finding, lines));
    }
    return lines;
  }

  /** The rules of one lock stay together, since they are kept or deleted together. */
  private static Map<Boolean, List<Finding>> byWhetherTheirLockGuardsMemory(List<Finding> all) {
    Set<Object> locks =
        all.stream()
            .filter(found -> found.guardsMemory)
            .map(Finding::lock)
            .collect(Collectors.toSet());
    return all.stream().collect(Collectors.partitioningBy(found -> locks.contains(found.lock())));
  }

  public static String json(ApplicationScanner scan) {
    List<Object> findings = new ArrayList<>();
    for (Finding found : scan.findings) {
      findings.add(
          JsonObject.builder()
              .value("method", found.method)
              .value("signature", found.signature)
              .value("reason", found.reason)
              .array("warnings", found.warnings)
              .array("notes", found.notes)
              .value("rule", found.rule.isEmpty() ? null : found.rule)
              .done());
    }
    return Printable.ascii(
        JsonWriter.string()
            .object()
            .value("classes", scan.classes)
            .array("leftOut", scan.leftOut)
            .array("invalid", scan.invalid())
            .array("findings", findings)
            .end()
            .done());
  }

  private static void rule(Finding finding, List<String> lines) {
    lines.add("");
    lines.add(comment("  ", finding.reason));
    lines.add(comment("  ", finding.rule.isEmpty() ? finding.method : finding.signature));
    finding.warnings.forEach(warning -> lines.add(comment("  ", "WARNING: " + warning)));
    if (finding.rule.isEmpty()) {
      return;
    }
    finding.notes.forEach(note -> lines.add(comment("  ", note)));
    String indent = "  - ";
    for (Map.Entry<String, Object> field : finding.rule.entrySet()) {
      lines.add(indent + field.getKey() + ": " + value(field.getValue()));
      indent = "    ";
    }
  }

  private static String value(Object value) {
    if (value instanceof Map) {
      return flowYaml(value).replace("\":", "\": ");
    }
    if (value instanceof List) {
      return ((List<?>) value)
          .stream()
              .map(item -> scalar(item, PLAIN_IN_LIST))
              .collect(Collectors.joining(", ", "[", "]"));
    }
    return scalar(value, PLAIN);
  }

  /** JSON is YAML too, except for the escaped slash, which SnakeYAML refuses. */
  private static String flowYaml(Object value) {
    return Printable.ascii(JsonWriter.string(value)).replace("<\\/", "</");
  }

  private static String scalar(Object value, Pattern plain) {
    String text = value.toString().replace("${", "$${");
    boolean safe =
        plain.matcher(text).matches() && !text.contains(" #") && !text.equalsIgnoreCase("null");
    return safe ? text : flowYaml(text);
  }

  private static String comment(String indent, String text) {
    return indent + "# " + Printable.ascii(Printable.text(text));
  }
}
