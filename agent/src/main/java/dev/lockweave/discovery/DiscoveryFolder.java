package dev.lockweave.discovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;
import com.grack.nanojson.JsonParserException;
import com.grack.nanojson.JsonWriter;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Locale;

/**
 * The private folder through which the command and the watched JVM talk. Each side holds a file
 * lock for as long as it takes part. The operating system frees the lock of a process that is
 * killed, so each notices that the other has gone, with no socket and no time-out.
 */
public final class DiscoveryFolder {
  public enum Side {
    COMMAND,
    JVM
  }

  private final Path folder;

  public DiscoveryFolder(Path folder) {
    this.folder = folder;
  }

  /** Marks a side as present until the result is closed. */
  public Closeable join(Side side) throws IOException {
    FileChannel channel =
        FileChannel.open(lockFile(side), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    channel.lock();
    return channel;
  }

  /** Only for the other side: closing a file drops the locks that this process has on it. */
  public boolean isPresent(Side side) throws IOException {
    try (FileChannel channel = FileChannel.open(lockFile(side), StandardOpenOption.WRITE)) {
      return channel.tryLock() == null;
    } catch (NoSuchFileException gone) {
      return false;
    }
  }

  public void requestStop() throws IOException {
    Files.write(folder.resolve("stop"), new byte[0]);
  }

  boolean isStopRequested() {
    return Files.exists(folder.resolve("stop"));
  }

  void writeReport(JsonObject report) throws IOException {
    Path next = Files.write(folder.resolve("next"), JsonWriter.string(report).getBytes(UTF_8));
    Files.move(next, folder.resolve("report"), StandardCopyOption.ATOMIC_MOVE);
  }

  public JsonObject readReport() throws IOException {
    try {
      return JsonParser.object()
          .from(new String(Files.readAllBytes(folder.resolve("report")), UTF_8));
    } catch (JsonParserException e) {
      throw new IOException(e);
    }
  }

  /** Removes only the files that it made itself, since the path came from another process. */
  public void delete() throws IOException {
    for (String name : Arrays.asList("stop", "next", "report")) {
      Files.deleteIfExists(folder.resolve(name));
    }
    for (Side side : Side.values()) {
      Files.deleteIfExists(lockFile(side));
    }
    Files.deleteIfExists(folder);
  }

  private Path lockFile(Side side) {
    return folder.resolve(side.name().toLowerCase(Locale.ROOT) + ".lock");
  }
}
