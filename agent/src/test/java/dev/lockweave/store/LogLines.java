package dev.lockweave.store;

import dev.lockweave.host.Log;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Collects what the agent logs during each test. */
public final class LogLines implements BeforeEachCallback, AfterEachCallback {
  private final List<String> lines = new CopyOnWriteArrayList<>();

  public List<String> all() {
    return List.copyOf(lines);
  }

  public List<String> with(String text) {
    return lines.stream().filter(line -> line.contains(text)).toList();
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    lines.clear();
    Log.to(lines::add);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    Log.toStandardError();
  }
}
