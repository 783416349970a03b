package dev.lockweave.instrument;

import dev.lockweave.bytecode.ClassFiles;
import dev.lockweave.host.Privileged;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.security.CodeSource;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** Reads a class from the jar or folder that it came from, without running its loader's code. */
final class CodeSources {
  private CodeSources() {}

  /** Null unless the class came from a local file. */
  static byte @Nullable [] classFileOf(Class<?> type) {
    try {
      return Privileged.call(() -> read(type));
    } catch (Exception notALocalFile) {
      return null;
    }
  }

  private static byte @Nullable [] read(Class<?> type) throws IOException, URISyntaxException {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    if (source == null || source.getLocation() == null) {
      return null;
    }
    File location = new File(source.getLocation().toURI());
    String path = type.getName().replace('.', '/') + ".class";
    if (location.isDirectory()) {
      try (InputStream in = new FileInputStream(new File(location, path))) {
        return ClassFiles.readAll(in);
      }
    }
    try (ZipFile jar = new ZipFile(location)) {
      ZipEntry entry = jar.getEntry(path);
      return entry == null ? null : ClassFiles.readAll(jar.getInputStream(entry));
    }
  }
}
