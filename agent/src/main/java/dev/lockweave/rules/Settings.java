package dev.lockweave.rules;

import dev.lockweave.host.Log;
import dev.lockweave.key.Expression;
import dev.lockweave.store.StoreSettings;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Everything that a rules file says. */
public final class Settings {
  public final StoreSettings store;
  public final String prefix = "lockweave";
  public final Duration watchdog = Duration.ofSeconds(30);
  public final @Nullable Expression user = null;
  public final List<Rule> rules = Collections.emptyList();
  public final @Nullable InetSocketAddress metrics = null;
  public final Log.Level logLevel = Log.Level.INFO;
  public final @Nullable Path logFile = null;
  public final @Nullable Path file = null;

  Settings(StoreSettings store) {
    this.store = store;
  }

  /** What every key of a rule starts with. */
  public String stem(Rule rule) {
    return prefix.isEmpty() ? rule.name : prefix + ":" + rule.name;
  }

  /** The rules that an annotation on a method stands for. */
  public List<Rule> annotated(
      String annotation, Map<String, Object> attributes, String className, String methodName) {
    throw new UnsupportedOperationException();
  }
}
