package dev.lockweave.instrument.match;

import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Relates the methods of one class file to the source code that they were compiled from. */
interface SourceLanguage {
  SourceFunction functionOf(MethodReader method);

  /** The other classes or packages by which the source code names this class's methods. */
  default List<String> aliases() {
    return Collections.emptyList();
  }

  /** The class whose methods the source code names by this class, if there may be one. */
  default @Nullable String companion() {
    return null;
  }
}
