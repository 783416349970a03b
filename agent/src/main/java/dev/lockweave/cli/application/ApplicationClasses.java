package dev.lockweave.cli.application;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The classes in some jars, wars, ears and folders. */
public final class ApplicationClasses implements AutoCloseable {
  private static final Pattern ARCHIVE = Pattern.compile("(?is).*\\.[jwe]ar");
  private static final Pattern IN_LIBRARY_FOLDER =
      Pattern.compile("(?:^|/)(?:libs?|lib-provided)/");

  private final Map<String, ClassFile> classes = new LinkedHashMap<>();
  private final List<String> skippedLibraries = new ArrayList<>();
  private final ArchiveReader archives = new ArchiveReader(this);
  private final boolean withLibraries;
  private final OwnModuleDetector ownModules;

  private ApplicationClasses(List<Path> paths, boolean withLibraries) {
    this.ownModules = new OwnModuleDetector(paths);
    this.withLibraries = withLibraries;
  }

  /** Throws an {@link UnreadableArchiveException} for what is missing, broken or past a limit. */
  public static ApplicationClasses open(List<Path> paths, boolean withLibraries) {
    ApplicationClasses application = new ApplicationClasses(paths, withLibraries);
    try {
      paths.forEach(application::read);
      return application;
    } catch (RuntimeException e) {
      application.close();
      throw e;
    }
  }

  /** In the order in which they were found. */
  public Collection<ClassFile> classes() {
    return Collections.unmodifiableCollection(classes.values());
  }

  /** Takes a name with dots or with slashes. */
  public @Nullable ClassFile find(String name) {
    return classes.get(name.replace('/', '.'));
  }

  /** The bundled libraries that were not read; first those that are named after the application. */
  public List<String> skippedLibraries() {
    return skippedLibraries.stream()
        .sorted(Comparator.comparing(library -> !ownModules.isOwnModule(library)))
        .collect(Collectors.toList());
  }

  /** The packages, to three parts, with the likeliest to be the application's own first. */
  public List<String> packages() {
    Map<String, List<ClassFile>> byOrigin =
        classes().stream().collect(Collectors.groupingBy(file -> file.origin));
    if (byOrigin.keySet().stream().anyMatch(ownModules::isOwnModule)) {
      byOrigin.keySet().removeIf(origin -> !ownModules.isOwnModule(origin));
    }
    Map<String, Long> sizes =
        byOrigin.values().stream()
            .flatMap(List::stream)
            .filter(file -> file.name.contains("."))
            .map(file -> file.name.replaceFirst("(?s)^([^.]*(\\.[^.]*){0,2})\\..*", "$1"))
            .collect(Collectors.groupingBy(name -> name, TreeMap::new, Collectors.counting()));
    return sizes.entrySet().stream()
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .map(Map.Entry::getKey)
        .collect(Collectors.toList());
  }

  @Override
  public void close() {
    archives.close();
  }

  /** As on a class path, the first of a name counts, but the application's own comes first. */
  void add(ClassFile file) {
    classes.merge(
        file.name, file, (first, next) -> first.inLibrary && !next.inLibrary ? next : first);
  }

  boolean wantsLibrary(String origin) {
    if (!withLibraries) {
      skippedLibraries.add(origin);
    }
    return withLibraries;
  }

  static boolean isArchive(String path) {
    return ARCHIVE.matcher(path).matches();
  }

  static boolean isLibrary(String path) {
    return IN_LIBRARY_FOLDER.matcher(path).find();
  }

  /** A multi-release jar's later versions of a class have the same methods as its first. */
  static boolean isClass(String path) {
    return path.endsWith(".class") && !path.endsWith("-info.class") && !path.contains("META-INF/");
  }

  private void read(Path path) {
    try {
      if (Files.isDirectory(path)) {
        folder(path);
      } else if (!Files.isRegularFile(path)) {
        throw new UnreadableArchiveException(path.toString(), "There is no such file or folder.");
      } else if (isClass(path.toString())) {
        addClassFile(path, path);
      } else {
        archives.read(path, path.toString(), false);
      }
    } catch (IOException | UncheckedIOException e) {
      throw new UnreadableArchiveException(path.toString(), "It cannot be read: " + e);
    }
  }

  private void folder(Path folder) throws IOException {
    List<Path> files;
    try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      files = all.filter(Files::isRegularFile).sorted().collect(Collectors.toList());
    }
    for (Path file : files) {
      String path = folder.relativize(file).toString().replace('\\', '/');
      if (isClass(path)) {
        addClassFile(folder, file);
      } else if (isArchive(path) && (!isLibrary(path) || wantsLibrary(file.toString()))) {
        archives.read(file, file.toString(), isLibrary(path));
      }
    }
  }

  /** Named by its content, because the folder given may be above or below the package's root. */
  private void addClassFile(Path folder, Path file) throws IOException {
    archives.checkSizeLimits(file.toString(), Files.size(file), true);
    String name;
    try {
      name = ClassFile.reader(Files.readAllBytes(file)).getClassName().replace('/', '.');
    } catch (RuntimeException malformed) {
      name = file.toString();
    }
    add(new ClassFile(name, folder.toString(), false, () -> Files.readAllBytes(file)));
  }
}
