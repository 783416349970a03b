package dev.lockweave.cli.application;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.regex.Pattern;

/** A properties, YAML or XML file of an application, read when it is asked for. */
public final class ConfigFile {
  private static final int MAX_BYTES = 1 << 20;
  private static final Pattern NAME = Pattern.compile("(?s).*\\.(properties|ya?ml|xml)");

  /** Within its archive or folder. */
  public final String path;

  final String origin;
  final boolean inLibrary;
  private final ClassFile.ByteSource bytes;

  ConfigFile(String path, String origin, boolean inLibrary, ClassFile.ByteSource bytes) {
    this.path = path;
    this.origin = origin;
    this.inLibrary = inLibrary;
    this.bytes = bytes;
  }

  static boolean isConfigFile(String path, long size) {
    return size >= 0 && size <= MAX_BYTES && NAME.matcher(path).matches();
  }

  public boolean isXml() {
    return path.endsWith(".xml");
  }

  public byte[] bytes() throws IOException {
    return bytes.read();
  }

  public String text() throws IOException {
    return new String(bytes.read(), UTF_8);
  }
}
