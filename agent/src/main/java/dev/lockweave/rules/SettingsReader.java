package dev.lockweave.rules;

import dev.lockweave.expression.Expression;
import dev.lockweave.host.Log;
import dev.lockweave.store.StoreSettings;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the top level of a rules file. */
final class SettingsReader {
  static final List<String> NAMES =
      Collections.unmodifiableList(
          Arrays.asList(
              "store", "prefix", "watchdog", "defaults", "user", "rules", "metrics", "log"));
  static final List<String> LOG_NAMES =
      Collections.unmodifiableList(Arrays.asList("level", "to", "file"));

  private static final Duration MIN_WATCHDOG = Duration.ofMillis(100);

  final StoreSettings store;
  final RuleReader reader;
  final List<Rule> rules = new ArrayList<>();
  final List<AdoptionRule> adoptions = new ArrayList<>();

  /** Whether {@code rules} is there as a list, if only an empty one. */
  boolean hasRulesList;

  String prefix = "lockweave";
  Duration watchdog = Duration.ofSeconds(30);
  @Nullable Expression user;
  @Nullable InetSocketAddress metrics;
  Log.Level logLevel = Log.Level.INFO;
  Log.Destination logTo = Log.Destination.STDERR;
  @Nullable Path logFile;

  private final MistakeCollector mistakes;
  private final Path folder;

  /** Reads everything at once. The fields are valid only if no mistake was collected. */
  SettingsReader(YamlValue root, Path folder, MistakeCollector mistakes) {
    this.mistakes = mistakes;
    this.folder = folder;
    if (!root.isMap()) {
      throw root.source.mistake(
          root.line, "A rules file is a map that starts with 'store: ' and then 'rules:'.");
    }
    List<YamlValue> written = new ArrayList<>(YamlFields.of(root, mistakes));
    written.removeIf(field -> field.field.toLowerCase(Locale.ROOT).startsWith("x-"));
    Map<String, YamlValue> fields = YamlFields.withNames(NAMES, written, mistakes);
    if (!fields.containsKey("store") && mistakes.count() == 0) {
      mistakes.add(
          root.source.mistake(
              root.line, "'store' is missing, as in store: redis://127.0.0.1:6379."));
    }
    this.store = StoreReader.read(fields.remove("store"), folder, mistakes);
    this.reader = new RuleReader(fields.remove("defaults"), store.kind, mistakes);
    fields.forEach((name, value) -> mistakes.attempt(() -> field(name, value)));
  }

  private void field(String name, YamlValue value) {
    switch (name) {
      case "prefix":
        prefix = RuleFields.keyText(value);
        break;
      case "watchdog":
        watchdog = value.as(AmountParser::duration);
        if (watchdog.compareTo(MIN_WATCHDOG) < 0) {
          throw value.mistake("must be at least " + MIN_WATCHDOG.toMillis() + "ms.");
        }
        break;
      case "user":
        user = RuleFields.expression(value);
        break;
      case "metrics":
        metrics = value.is("off") ? null : value.as(SettingsReader::address);
        break;
      case "log":
        log(value);
        break;
      default:
        rules(value);
    }
  }

  private void rules(YamlValue list) {
    hasRulesList = list.isList();
    if (list.isNull()) {
      return;
    }
    if (!hasRulesList) {
      throw list.mistake("must be a list: start each rule with '- '.");
    }
    Map<String, Rule> byName = new HashMap<>();
    for (YamlValue item : list.items()) {
      mistakes.attempt(() -> rule(item, byName));
    }
  }

  private void rule(YamlValue item, Map<String, Rule> byName) {
    if (AdoptionRule.isAdoptionRule(item)) {
      adoptions.add(AdoptionRule.read(item, reader, mistakes));
      return;
    }
    Rule rule = reader.read(item, mistakes);
    if (rule == null) {
      return;
    }
    rules.add(rule);
    String conflict =
        rule.mode == RuleMode.OFF
            ? null
            : LockTypeChecks.conflict(rule, byName.putIfAbsent(rule.name, rule));
    if (conflict != null) {
      throw item.source.mistake(item.line, conflict);
    }
  }

  private void log(YamlValue log) {
    Map<String, YamlValue> fields =
        log.isMap()
            ? YamlFields.withNames(LOG_NAMES, log, mistakes)
            : Collections.singletonMap("level", log);
    YamlValue level = fields.get("level");
    YamlValue to = fields.get("to");
    YamlValue file = fields.get("file");
    if (level != null) {
      mistakes.attempt(() -> logLevel = Keywords.oneOf(Log.Level.values(), level));
    }
    if (to != null) {
      mistakes.attempt(() -> logTo = Keywords.oneOf(Log.Destination.values(), to));
    }
    if (file != null) {
      logFile = file.is("") ? null : file.as(folder::resolve);
    }
  }

  private static InetSocketAddress address(String text) {
    int colon = text.lastIndexOf(':');
    String host = colon < 0 ? "127.0.0.1" : text.substring(0, colon);
    if (!host.matches("[\\w.-]+|\\[[\\w:.%]+]") || !text.substring(colon + 1).matches("\\d+")) {
      throw new IllegalArgumentException(
          "Write a port such as 9464 for loopback, host:port such as 0.0.0.0:9464, or off.");
    }
    int port = AmountParser.count(text.substring(colon + 1), 0, 65_535);
    return InetSocketAddress.createUnresolved(host.replaceAll("[\\[\\]]", ""), port);
  }
}
