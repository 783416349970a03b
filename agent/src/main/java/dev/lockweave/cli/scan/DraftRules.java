package dev.lockweave.cli.scan;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonWriter;
import dev.lockweave.rules.MethodPattern;
import dev.lockweave.text.Printable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Findings as a rules file in which every rule only observes, or as JSON. */
public final class DraftRules {
  private static final Pattern PLAIN = Pattern.compile("\\w[\\w.$#(), \\[\\]-]*");
  private static final Pattern PLAIN_IN_LIST = Pattern.compile("[\\w.$()]+");
  private static final Pattern NOT_IN_LOCK_NAME = Pattern.compile("[^\\p{L}\\p{N}._#:-]");

  private final List<Finding> findings;

  /** Completes each finding's rule, so that the draft is a valid rules file. */
  public DraftRules(List<Finding> findings) {
    this.findings = new ArrayList<>(findings);
    Map<String, String> typeByLockName = new HashMap<>();
    for (Finding finding : findings) {
      if (finding.rule.containsKey("method")) {
        checkPattern(finding);
        nameLock(finding, typeByLockName);
      }
      if (!finding.rule.containsKey("mode")) {
        finding.set("mode", "observe");
      }
    }
  }

  /** Other languages and obfuscators make method names that a rule cannot spell. */
  private static void checkPattern(Finding finding) {
    try {
      MethodPattern.parse(finding.method);
    } catch (IllegalArgumentException invalid) {
      finding.noRule("A rule cannot spell this name; select it with a *.");
    }
  }

  /** Rules of different types cannot share a lock's name, except for read and write. */
  private static void nameLock(Finding finding, Map<String, String> typeByLockName) {
    String type =
        finding.rule.getOrDefault("type", "exclusive").toString().replace("read", "write");
    Object given = finding.rule.get("name");
    String name = given == null ? finding.method.replaceAll("\\(.*", "") : given.toString();
    String valid = NOT_IN_LOCK_NAME.matcher(MethodPattern.dotted(name)).replaceAll("_");
    if (!typeByLockName.computeIfAbsent(valid, first -> type).equals(type)) {
      finding.set("name", valid + "." + type);
    } else if (given != null) {
      finding.set("name", valid);
    }
  }

  /**
   * The lines of the rules file. They are ASCII, which no shell's redirection can garble.
   *
   * @param source what the command looked at, such as "from 12 class(es)"
   * @param comments more lines for the comment at the top
   */
  public List<String> yaml(String command, String source, List<String> comments) {
    List<String> lines = new ArrayList<>();
    lines.add(
        comment(
            "",
            "Drafted by 'lockweave " + command + "' " + source + ". Nothing here blocks a call:"));
    lines.add(
        "# review each rule, run 'check', watch the overlaps, and then set its mode to enforce.");
    if (!comments.isEmpty()) {
      lines.add("#");
      comments.forEach(text -> lines.add(comment("", text)));
    }
    lines.add("store: ${LOCKWEAVE_STORE:-redis://127.0.0.1:6379}");
    lines.add(hasRules() ? "rules:" : "rules: []");
    // The rules of one lock stay together, since they are kept or deleted together.
    Set<Object> memoryLocks =
        findings.stream()
            .filter(finding -> finding.guardsMemory)
            .map(Finding::lockIdentity)
            .collect(Collectors.toSet());
    Predicate<Finding> guardsMemory = finding -> memoryLocks.contains(finding.lockIdentity());
    findings.stream().filter(guardsMemory.negate()).forEach(finding -> addRule(finding, lines));
    if (!memoryLocks.isEmpty()) {
      lines.add("");
      lines.add(
          "  # ---- Every lock from here on guards state in memory, which each node has its own"
              + " copy of.");
      lines.add("  # ---- Keep those that also guard something shared, and delete the rest.");
      findings.stream().filter(guardsMemory).forEach(finding -> addRule(finding, lines));
    }
    return lines;
  }

  public boolean hasRules() {
    return findings.stream().anyMatch(finding -> !finding.rule.isEmpty());
  }

  /** One object for each finding, for the command's own JSON document. */
  public List<JsonObject> jsonFindings() {
    return findings.stream()
        .map(
            finding ->
                JsonObject.builder()
                    .value("method", finding.method)
                    .value("signature", finding.signature)
                    .value("reason", finding.reason)
                    .array("warnings", finding.warnings)
                    .array("notes", finding.notes)
                    .value("rule", finding.rule.isEmpty() ? null : finding.rule)
                    .done())
        .collect(Collectors.toList());
  }

  private static void addRule(Finding finding, List<String> lines) {
    lines.add("");
    lines.add(comment("  ", finding.reason));
    if (finding.rule.isEmpty()) {
      lines.add(comment("  ", finding.method));
    }
    // An annotation has the methods that carry it in place of a signature.
    if (!finding.rule.isEmpty() || finding.method.startsWith("@")) {
      lines.add(comment("  ", finding.signature));
    }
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
