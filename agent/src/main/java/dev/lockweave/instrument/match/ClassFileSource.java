package dev.lockweave.instrument.match;

import dev.lockweave.bytecode.ClassFiles;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Where class files come from: a class loader, or the archives of an application. */
public interface ClassFileSource {
  /** The bytes of the class with this binary name, or null if there is no such file. */
  byte @Nullable [] read(String className);

  /** The class files that a loader has as resources. */
  static ClassFileSource of(ClassLoader loader) {
    return className -> {
      try (InputStream in = loader.getResourceAsStream(className.replace('.', '/') + ".class")) {
        return in == null ? null : ClassFiles.readAll(in);
      } catch (IOException | RuntimeException | LinkageError unreadable) {
        // Closing a stream on a full heap can turn that error into another exception.
        if (unreadable.getCause() instanceof OutOfMemoryError) {
          throw (OutOfMemoryError) unreadable.getCause();
        }
        // A loader may throw anything once it is closed, or in the middle of a load.
        return null;
      }
    };
  }
}
