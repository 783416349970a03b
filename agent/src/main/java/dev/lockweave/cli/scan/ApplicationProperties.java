package dev.lockweave.cli.scan;

import dev.lockweave.cli.application.ApplicationClasses;
import dev.lockweave.cli.application.ConfigFile;
import java.io.IOException;
import java.io.StringReader;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;

/**
 * Resolves {@code ${name:default}} from the application's own properties and YAML files. The active
 * profile is not known, so a placeholder has every value that some profile gives it.
 */
final class ApplicationProperties {
  private static final int MAX_STEPS = 100;
  private static final int MAX_YAML_NODES = 100_000;
  private static final int MAX_TEXT_LENGTH = 500;
  private static final Pattern PROFILE_FILE = Pattern.compile("(.*/)?(application|bootstrap)-.*");

  private final ApplicationClasses application;
  private final Map<String, Set<String>> values = new HashMap<>();
  private final Set<String> setInEveryProfile = new HashSet<>();
  private boolean loaded;
  private int stepsLeft;

  ApplicationProperties(ApplicationClasses application) {
    this.application = application;
  }

  /** Each value that the text can have, or none if a placeholder in it has no known value. */
  synchronized Set<String> resolve(String text) {
    if (!loaded && text.contains("${")) {
      loaded = true;
      application.ownConfigFiles().stream().filter(file -> !file.isXml()).forEach(this::load);
    }
    stepsLeft = MAX_STEPS;
    Set<String> resolved = new LinkedHashSet<>();
    return addValues(text, resolved) ? resolved : Collections.emptySet();
  }

  private boolean addValues(String text, Set<String> resolved) {
    int start = text.indexOf("${");
    if (start < 0) {
      resolved.add(text.trim());
      return true;
    }
    int end = closingBrace(text, start);
    if (end < 0 || stepsLeft-- <= 0) {
      return false;
    }
    String[] nameAndDefault = text.substring(start + 2, end).split(":", 2);
    String name = relaxed(nameAndDefault[0]);
    Set<String> choices = new LinkedHashSet<>(values.getOrDefault(name, Collections.emptySet()));
    if (nameAndDefault.length == 2 && !setInEveryProfile.contains(name)) {
      choices.add(nameAndDefault[1]);
    }
    return !choices.isEmpty()
        && choices.stream()
            .allMatch(
                value ->
                    text.length() <= MAX_TEXT_LENGTH
                        && addValues(
                            text.substring(0, start) + value + text.substring(end + 1), resolved));
  }

  private static int closingBrace(String text, int start) {
    int depth = 0;
    for (int at = start; at < text.length(); at++) {
      if (text.charAt(at) == '{') {
        depth++;
      } else if (text.charAt(at) == '}' && --depth == 0) {
        return at;
      }
    }
    return -1;
  }

  private void load(ConfigFile file) {
    boolean everyProfile = !PROFILE_FILE.matcher(file.path).matches();
    try {
      if (file.path.endsWith(".properties")) {
        for (String document : file.text().split("(?m)^[#!]---\\s*$", -1)) {
          Properties properties = new Properties();
          properties.load(new StringReader(document));
          for (String name : properties.stringPropertyNames()) {
            add(name, properties.getProperty(name), everyProfile);
          }
          everyProfile = false;
        }
      } else {
        stepsLeft = MAX_YAML_NODES;
        for (Node document : new Yaml().composeAll(new StringReader(file.text()))) {
          addYaml("", document, everyProfile);
          everyProfile = false;
        }
      }
    } catch (IOException | IllegalArgumentException | YAMLException notConfiguration) {
      // The application could not load it either, so it must be a template or other data.
    }
  }

  /** The limits end the walk where aliases make the document huge or circular. */
  private void addYaml(String name, Node node, boolean everyProfile) {
    if (node instanceof ScalarNode) {
      add(name, ((ScalarNode) node).getValue(), everyProfile);
    } else if (node instanceof MappingNode && name.length() < MAX_TEXT_LENGTH) {
      for (NodeTuple entry : ((MappingNode) node).getValue()) {
        if (entry.getKeyNode() instanceof ScalarNode && stepsLeft-- > 0) {
          String key = ((ScalarNode) entry.getKeyNode()).getValue();
          addYaml(name + "." + key, entry.getValueNode(), everyProfile);
        }
      }
    }
  }

  private void add(String name, String value, boolean everyProfile) {
    values.computeIfAbsent(relaxed(name), first -> new LinkedHashSet<>()).add(value);
    if (everyProfile) {
      setInEveryProfile.add(relaxed(name));
    }
  }

  /** Spring Boot takes {@code fixed-rate}, {@code fixedRate} and {@code fixed_rate} as one name. */
  private static String relaxed(String name) {
    return name.replaceAll("^\\.|[-_]", "").toLowerCase(Locale.ROOT);
  }
}
