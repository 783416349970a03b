package dev.lockweave.cli.application;

import dev.lockweave.bytecode.ClassFiles;
import dev.lockweave.bytecode.ClassIndex;
import dev.lockweave.bytecode.RootPackages;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
  private final List<ConfigFile> configFiles = new ArrayList<>();
  private final Set<String> libraries = new LinkedHashSet<>();
  private final Set<String> ownModules = new HashSet<>();
  private final ArchiveReader archives = new ArchiveReader(this);
  private final ClassIndex index = new ClassIndex(this::bytesOf);
  private final boolean needsLibraries;

  private ApplicationClasses(boolean needsLibraries) {
    this.needsLibraries = needsLibraries;
  }

  /**
   * Throws an {@link UnreadableArchiveException} for what is missing, broken or past a limit.
   *
   * @param needsLibraries whether that goes for a bundled library too
   */
  public static ApplicationClasses open(List<Path> paths, boolean needsLibraries) {
    ApplicationClasses application = new ApplicationClasses(needsLibraries);
    try {
      paths.forEach(application::read);
      application.ownModules.addAll(OwnModuleDetector.ownArchives(paths, application.classes()));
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

  /** Whether a class is the application's, in one of its own modules or outside any library. */
  public boolean isOwn(ClassFile file) {
    return !file.inLibrary || ownModules.contains(file.origin);
  }

  public List<ClassFile> ownClasses() {
    return classes().stream().filter(this::isOwn).collect(Collectors.toList());
  }

  public List<ConfigFile> ownConfigFiles() {
    return configFiles.stream()
        .filter(file -> !file.inLibrary || ownModules.contains(file.origin))
        .collect(Collectors.toList());
  }

  public ClassIndex index() {
    return index;
  }

  /** Null if there is no such class. */
  public byte @Nullable [] bytesOf(String className) {
    ClassFile file = find(className);
    return file == null ? null : file.bytes();
  }

  /** The bundled archives that are not the application's own modules. */
  public List<String> libraries() {
    return libraries.stream().filter(one -> !ownModules.contains(one)).collect(Collectors.toList());
  }

  /** The packages outside the well-known frameworks, to three parts, with the largest first. */
  public List<String> packages() {
    Set<String> frameworks =
        classes().stream()
            .filter(file -> file.inLibrary && RootPackages.isFramework(file.name))
            .map(file -> file.origin)
            .collect(Collectors.toSet());
    Map<String, Long> sizes =
        classes().stream()
            .filter(file -> !frameworks.contains(file.origin))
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

  void add(ConfigFile file) {
    configFiles.add(file);
  }

  /** A library that is broken does not stop a command that can do without it. */
  void readArchive(String origin, boolean isLibrary, Runnable read) {
    try {
      if (isLibrary) {
        addLibrary(origin);
      }
      read.run();
    } catch (UnreadableArchiveException e) {
      if (needsLibraries || !isLibrary) {
        throw e;
      }
    }
  }

  void addLibrary(String origin) {
    libraries.add(origin);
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
      } else if (isArchive(path)) {
        String origin = file.toString();
        readArchive(origin, isLibrary(path), () -> archives.read(file, origin, isLibrary(path)));
      } else if (ConfigFile.isConfigFile(path, Files.size(file))) {
        add(new ConfigFile(path, folder.toString(), false, () -> Files.readAllBytes(file)));
      }
    }
  }

  /** Named by its content, because the folder given may be above or below the package's root. */
  private void addClassFile(Path folder, Path file) throws IOException {
    archives.checkSizeLimits(file.toString(), Files.size(file), true);
    String name;
    try {
      name = ClassFiles.reader(Files.readAllBytes(file)).getClassName().replace('/', '.');
    } catch (RuntimeException malformed) {
      name = file.toString();
    }
    add(new ClassFile(name, folder.toString(), false, () -> Files.readAllBytes(file)));
  }
}
