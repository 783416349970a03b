package dev.lockweave.cli.application;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/**
 * Lists archives, and those inside them, within limits. The sizes that an archive declares are
 * checked before anything is unpacked, and an entry that is larger than it declares counts as
 * broken.
 */
final class ArchiveReader {
  private static final long MAX_UNPACKED_BYTES = 2L << 30;
  private static final int MAX_DEPTH = 4;
  private static final int MAX_ARCHIVES = 5000;

  /** After WEB, BOOT or APP. */
  private static final String CLASS_ROOT = "-INF/classes/";

  private static final String BOOT_LAUNCHER = "org/springframework/boot/loader/";

  private final ApplicationClasses application;
  private final List<ZipFile> open = new ArrayList<>();
  private long unpacked;

  ArchiveReader(ApplicationClasses application) {
    this.application = application;
  }

  void read(Path file, String origin, boolean library) {
    read(file, origin, library, 1);
  }

  void checkSizeLimits(String origin, long size, boolean isClass) {
    if (isClass && size > ClassFile.MAX_BYTES) {
      throw new UnreadableArchiveException(
          origin, "A class is larger than 32 MB, which is the limit.");
    }
    if (size < 0 || size > MAX_UNPACKED_BYTES - unpacked) {
      throw new UnreadableArchiveException(
          origin, "The classes and archives unpack to more than 2 GB, which is the limit.");
    }
    unpacked += size;
  }

  void close() {
    try {
      for (ZipFile zip : open) {
        zip.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void read(Path file, String origin, boolean library, int depth) {
    if (depth > MAX_DEPTH || open.size() == MAX_ARCHIVES) {
      throw new UnreadableArchiveException(
          origin,
          "Archives may nest " + MAX_DEPTH + " deep and number " + MAX_ARCHIVES + ", and no more.");
    }
    try {
      int mode = ZipFile.OPEN_READ | (depth > 1 ? ZipFile.OPEN_DELETE : 0);
      // Names that are not marked as UTF-8 may be in any encoding, and this one takes every byte.
      ZipFile zip = new ZipFile(file.toFile(), mode, ISO_8859_1);
      open.add(zip);
      list(zip, origin, library, depth);
    } catch (ZipException | EOFException | IllegalArgumentException e) {
      throw new UnreadableArchiveException(
          origin, "It is not a jar or a war, or it is broken: " + e.getMessage() + ".");
    } catch (IOException e) {
      throw new UnreadableArchiveException(origin, "It cannot be read: " + e.getMessage() + ".");
    }
  }

  private void list(ZipFile zip, String origin, boolean library, int depth) throws IOException {
    List<? extends ZipEntry> entries = Collections.list(zip.entries());
    String own = library ? "" : ownPackage(zip, entries);
    String mergedLibraries = origin + " outside " + own + "*";
    if (!own.isEmpty()) {
      application.addLibrary(mergedLibraries);
    }
    List<ZipEntry> nested = new ArrayList<>();
    for (ZipEntry entry : entries) {
      String path = entry.getName().replace('\\', '/');
      if (ApplicationClasses.isClass(path) && !path.startsWith(BOOT_LAUNCHER)) {
        checkSizeLimits(origin, entry.getSize(), true);
        int root = path.indexOf(CLASS_ROOT);
        String name =
            path.substring(root < 0 ? 0 : root + CLASS_ROOT.length(), path.lastIndexOf('.'))
                .replace('/', '.');
        boolean merged = !name.startsWith(own);
        application.add(
            new ClassFile(
                name,
                merged ? mergedLibraries : origin,
                library || merged,
                () -> bytes(zip, entry)));
      } else if (ApplicationClasses.isArchive(path)) {
        nested.add(entry);
      } else if (ConfigFile.isConfigFile(path, entry.getSize())) {
        application.add(new ConfigFile(path, origin, library, () -> bytes(zip, entry)));
      }
    }
    for (ZipEntry entry : nested) {
      String inner = origin + "!/" + entry.getName();
      boolean inLibrary =
          library || ApplicationClasses.isLibrary(entry.getName().replace('\\', '/'));
      application.readArchive(
          inner, inLibrary, () -> readNested(zip, entry, inner, inLibrary, depth + 1));
    }
  }

  private void readNested(ZipFile zip, ZipEntry entry, String origin, boolean library, int depth) {
    checkSizeLimits(origin, entry.getSize(), false);
    try {
      Path copy = Files.createTempFile("lockweave", ".jar");
      try {
        try (OutputStream out = Files.newOutputStream(copy)) {
          unpack(zip, entry, out);
        }
        read(copy, origin, library, depth);
      } finally {
        // Windows keeps an open file until it is closed, and refuses this.
        copy.toFile().delete();
      }
    } catch (IOException e) {
      throw new UnreadableArchiveException(
          origin, "It cannot be unpacked: " + e.getMessage() + ".");
    }
  }

  /** In a jar that has its libraries merged in, the start of its main class's name; else empty. */
  private String ownPackage(ZipFile zip, List<? extends ZipEntry> entries) throws IOException {
    ZipEntry manifest = zip.getEntry(JarFile.MANIFEST_NAME);
    long merged = entries.stream().filter(e -> e.getName().endsWith("/pom.properties")).count();
    if (manifest == null || merged < 2 || manifest.getSize() > ClassFile.MAX_BYTES) {
      return "";
    }
    Attributes main =
        new Manifest(new ByteArrayInputStream(bytes(zip, manifest))).getMainAttributes();
    String mainClass = main.getValue("Start-Class") == null ? main.getValue("Main-Class") : null;
    boolean isWar = entries.stream().anyMatch(entry -> entry.getName().startsWith("WEB-INF/"));
    return mainClass == null || isWar ? "" : mainClass.replaceAll("^((?:[^.]+\\.){0,2}).*", "$1");
  }

  private static byte[] bytes(ZipFile zip, ZipEntry entry) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream((int) entry.getSize());
    unpack(zip, entry, bytes);
    return bytes.toByteArray();
  }

  private static void unpack(ZipFile zip, ZipEntry entry, OutputStream out) throws IOException {
    CRC32 checksum = new CRC32();
    long left = entry.getSize();
    byte[] buffer = new byte[(int) Math.min(left + 1, 64 << 10)];
    try (InputStream in = zip.getInputStream(entry)) {
      for (int count; left >= 0 && (count = in.read(buffer)) > 0; left -= count) {
        checksum.update(buffer, 0, count);
        out.write(buffer, 0, count);
      }
    }
    if (left != 0 || checksum.getValue() != entry.getCrc()) {
      throw new ZipException(entry.getName() + " does not have its stated size and checksum");
    }
  }
}
