package dev.lockweave.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lockweave.bytecode.AnnotationTexts;
import dev.lockweave.bytecode.ClassFiles;
import dev.lockweave.bytecode.RootPackages;
import dev.lockweave.host.Log;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/**
 * Reads an application's class files, without loading them, for an annotation of the agent's that
 * uses {@code http} or answers with a status. Well-known libraries are passed over.
 */
final class HttpAnnotationSearch {
  private static final String API_PACKAGE = "dev/lockweave/";
  private static final Pattern USES_REQUEST =
      Pattern.compile("(?<![\\w.$])http(?![\\w$:])|" + PostedForm.READ_BY_EXPRESSION);
  private static final Pattern ANSWERS_WITH_STATUS = Pattern.compile("^\\W*status\\b");

  /** A class path may name a directory that holds much more than classes, such as {@code /}. */
  private static final int MAX_FILES_IN_DIRECTORY = 100_000;

  private HttpAnnotationSearch() {}

  static boolean inWar(ServletObject context) {
    return inResource(context, "/WEB-INF/classes/") || inResource(context, "/WEB-INF/lib/");
  }

  private static boolean inResource(ServletObject context, String path) {
    if (!path.endsWith("/")) {
      return inFile(
          path.replaceFirst("^/WEB-INF/(classes|lib/[^/]+)/", ""),
          () -> (InputStream) Objects.requireNonNull(context.call("getResourceAsStream", path)));
    }
    Collection<?> children = (Collection<?>) context.call("getResourcePaths", path);
    return children != null
        && children.stream().anyMatch(child -> inResource(context, (String) child));
  }

  static boolean onClassPath(String classPath) {
    return Arrays.stream(classPath.split(File.pathSeparator))
        .anyMatch(entry -> !entry.isEmpty() && inClassPathEntry(Paths.get(entry), true));
  }

  private static boolean inClassPathEntry(Path entry, boolean followsManifest) {
    try {
      return Files.isDirectory(entry) ? inDirectory(entry) : inJar(entry, followsManifest);
    } catch (IOException | RuntimeException unreadable) {
      return skip(entry.toString(), unreadable);
    }
  }

  private static boolean inDirectory(Path directory) throws IOException {
    try (Stream<Path> files = Files.walk(directory, FileVisitOption.FOLLOW_LINKS)) {
      return files
          .limit(MAX_FILES_IN_DIRECTORY)
          .anyMatch(
              file ->
                  inFile(
                      directory.relativize(file).toString().replace(File.separatorChar, '/'),
                      () -> Files.newInputStream(file)));
    }
  }

  private static boolean inJar(Path file, boolean followsManifest) throws IOException {
    // Most of a class path is libraries, so each package is judged only once.
    Map<String, Boolean> isLibrary = new HashMap<>();
    try (JarFile jar = new JarFile(file.toFile(), false)) {
      return jar.stream()
              .filter(
                  entry -> !isLibrary.computeIfAbsent(folderOf(entry), RootPackages::isFramework))
              .anyMatch(entry -> inFile(entry.getName(), () -> jar.getInputStream(entry)))
          || (followsManifest
              && classPathOf(jar, file).stream().anyMatch(each -> inClassPathEntry(each, false)));
    }
  }

  private static String folderOf(ZipEntry entry) {
    return entry.getName().substring(0, entry.getName().lastIndexOf('/') + 1);
  }

  private static List<Path> classPathOf(JarFile jar, Path file) throws IOException {
    Manifest manifest = jar.getManifest();
    String urls =
        manifest == null ? null : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
    List<Path> entries = new ArrayList<>();
    for (String url : urls == null ? new String[0] : urls.trim().split("\\s+", -1)) {
      URI entry = file.toUri().resolve(url);
      if (!url.isEmpty() && "file".equals(entry.getScheme())) {
        entries.add(Paths.get(entry));
      }
    }
    return entries;
  }

  private static boolean inFile(String name, Content content) {
    boolean isJar = name.endsWith(".jar");
    if (!isJar && (!isClass(name) || RootPackages.isFramework(name))) {
      return false;
    }
    try (InputStream in = content.open()) {
      return isJar ? inNestedJar(in) : inClass(in);
    } catch (IOException | RuntimeException unreadable) {
      return skip(name, unreadable);
    }
  }

  /** A stream has no index, so the first class tells whether the jar is a well-known library. */
  private static boolean inNestedJar(InputStream content) throws IOException {
    try (ZipInputStream jar = new ZipInputStream(content)) {
      boolean isFirst = true;
      for (ZipEntry entry; (entry = jar.getNextEntry()) != null; ) {
        if (isClass(entry.getName())) {
          if (isFirst && RootPackages.isFramework(entry.getName())) {
            return false;
          } else if (inClass(jar)) {
            return true;
          }
          isFirst = false;
        }
      }
      return false;
    }
  }

  private static boolean isClass(String name) {
    return name.endsWith(".class")
        && !name.startsWith("META-INF/")
        && !name.equals("module-info.class");
  }

  private static boolean inClass(InputStream in) throws IOException {
    byte[] classFile = ClassFiles.readAll(in);
    return new String(classFile, ISO_8859_1).contains(API_PACKAGE)
        && AnnotationTexts.anyMatch(classFile, API_PACKAGE, HttpAnnotationSearch::usesHttp);
  }

  private static boolean usesHttp(String attribute, String text) {
    return (attribute.equals("onBusy") && ANSWERS_WITH_STATUS.matcher(text).find())
        || (!attribute.matches("name|message") && USES_REQUEST.matcher(text).find());
  }

  private static boolean skip(String name, Exception unreadable) {
    Log.debug("Did not look for annotations in " + name + ": " + unreadable);
    return false;
  }

  private interface Content {
    InputStream open() throws IOException;
  }
}
