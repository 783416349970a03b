package dev.lockweave.rules;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads the text of a YAML file. */
final class YamlFile {
  static final int MAX_BYTES = 4 << 20;

  private YamlFile() {}

  /** Reads UTF-8, or UTF-16 with a byte order mark. Mistakes call the file {@code name}. */
  static String read(Path file, String name) {
    try (Reader reader = new UnicodeReader(new ByteArrayInputStream(bytes(file, name)))) {
      StringBuilder text = new StringBuilder();
      char[] buffer = new char[8192];
      for (int count; (count = reader.read(buffer)) > 0; ) {
        text.append(buffer, 0, count);
      }
      return text.toString();
    } catch (CharacterCodingException e) {
      throw new Mistake(name, 0, "The file is not UTF-8 text. Save it as UTF-8.");
    } catch (NoSuchFileException e) {
      throw new Mistake(name, 0, "There is no file " + file.toAbsolutePath() + ".");
    } catch (AccessDeniedException e) {
      throw new Mistake(name, 0, "This user may not read " + file.toAbsolutePath() + ".");
    } catch (IOException e) {
      throw new Mistake(name, 0, "The file cannot be read: " + e.getMessage() + ".");
    }
  }

  /** Counts while it reads, because a pipe has no size. */
  private static byte[] bytes(Path file, String name) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      byte[] buffer = new byte[8192];
      for (int count; (count = in.read(buffer)) > 0; ) {
        bytes.write(buffer, 0, count);
        if (bytes.size() > MAX_BYTES) {
          throw new Mistake(name, 0, "The file is larger than 4 MB, which is the limit.");
        }
      }
      return bytes.toByteArray();
    }
  }
}
