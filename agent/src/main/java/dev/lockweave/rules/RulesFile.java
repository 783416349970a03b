package dev.lockweave.rules;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds and reads the rules file. Every problem is reported as a {@link RulesException}. */
public final class RulesFile {
  private static final String DEFAULT_NAME = "lock-rules.yaml";
  private static final String RULES = "LOCKWEAVE_RULES";
  private static final String STORE = "LOCKWEAVE_STORE";

  private RulesFile() {}

  /** Reads the path, else LOCKWEAVE_RULES, else ./lock-rules.yaml, else takes LOCKWEAVE_STORE. */
  public static Settings locate(@Nullable String path) {
    return locate(path, System.getenv(), Paths.get(""));
  }

  static Settings locate(@Nullable String path, Map<String, String> environment, Path here) {
    String named = path == null || path.isEmpty() ? environment.getOrDefault(RULES, "") : path;
    try {
      if (!named.isEmpty() || Files.exists(here.resolve(DEFAULT_NAME))) {
        return read(here.resolve(named.isEmpty() ? DEFAULT_NAME : named), environment);
      }
    } catch (InvalidPathException e) {
      throw new RulesException(new Mistake(named, 0, "This is no path: " + e.getReason() + "."));
    }
    if (environment.getOrDefault(STORE, "").isEmpty()) {
      String cause =
          String.format(
              "There is no such file in %s. Name the rules file, as in"
                  + " -javaagent:lockweave-agent.jar=FILE, --rules FILE or %s;"
                  + " for annotations alone, set %s.",
              here.toAbsolutePath(), RULES, STORE);
      throw new RulesException(new Mistake(DEFAULT_NAME, 0, cause));
    }
    return parse(STORE, "store: ${" + STORE + "}", null, environment);
  }

  public static Settings read(Path file) {
    return read(file, System.getenv());
  }

  /** Reads rules that are in no file; their relative paths start at the working directory. */
  public static Settings parse(String yaml) {
    return parse(DEFAULT_NAME, yaml, null, System.getenv());
  }

  static Settings read(Path file, Map<String, String> environment) {
    return parse(name(file), text(file), file.toAbsolutePath(), environment);
  }

  static String text(Path file) {
    try {
      return YamlFile.read(file, name(file));
    } catch (Mistake unreadable) {
      throw new RulesException(unreadable);
    }
  }

  /** The file's name alone, so that a rule's origin reads the same on every node. */
  static String name(Path file) {
    return String.valueOf(file.getFileName() == null ? file : file.getFileName());
  }

  static Settings parse(
      String name, String text, @Nullable Path file, Map<String, String> environment) {
    Path folder = file == null ? Paths.get("").toAbsolutePath() : file.resolveSibling("");
    YamlSource source = new YamlSource(name, text, environment);
    MistakeCollector mistakes = new MistakeCollector();
    try {
      SettingsReader read =
          new SettingsReader(YamlParser.parse(name, source, text), folder, mistakes);
      if (mistakes.count() == 0) {
        return new Settings(read, file, text);
      }
    } catch (Mistake fatal) {
      mistakes.add(fatal);
    }
    YamlErrors.findLookalikes(text, source, mistakes);
    throw mistakes.toException();
  }
}
