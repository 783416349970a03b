package dev.lockweave.instrument;

import dev.lockweave.bytecode.ClassFiles;
import dev.lockweave.host.Log;
import dev.lockweave.host.ReflectiveAccess;
import dev.lockweave.instrument.match.ClassCatalog;
import dev.lockweave.instrument.match.ClassMatch;
import dev.lockweave.instrument.match.MatchCriteria;
import dev.lockweave.instrument.match.MatchedMethod;
import dev.lockweave.instrument.match.MethodMatcher;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Loads the selected classes of {@code -Xbootclasspath/a} before their rules come into force. The
 * JVM tells the {@link ClassDefinitionGuard} of no class on that path, so one that the transformer
 * missed later would run without its locks.
 */
final class BootPathClasses {
  private static final String SUFFIX = ".class";

  private final Map<String, byte[]> classFiles = new HashMap<>();

  private BootPathClasses() {}

  /** Initializes no class, so none of the application's code runs. */
  static void loadSelected(LoaderState bootLoader, MatchCriteria criteria) {
    String path = path();
    if (path == null) {
      return;
    }
    BootPathClasses classes = new BootPathClasses();
    String jdkLibraries = System.getProperty("java.home") + File.separator + "lib" + File.separator;
    for (String entry : path.split(File.pathSeparator, -1)) {
      if (!entry.startsWith(jdkLibraries)) {
        classes.read(new File(entry));
      }
    }
    classes.load(bootLoader, criteria);
  }

  /** On Java 8 it includes the JDK's own jars. */
  private static @Nullable String path() {
    if (ClassDefiner.IS_JAVA_8) {
      return System.getProperty("sun.boot.class.path");
    }
    try {
      // The JDK keeps this property from applications.
      Class<?> vm = Class.forName("jdk.internal.misc.VM");
      return (String)
          ReflectiveAccess.to(vm.getDeclaredMethod("getSavedProperty", String.class))
              .invoke(null, "jdk.boot.class.path.append");
    } catch (ReflectiveOperationException e) {
      Log.warn("The agent cannot check that it sees each class of the boot path: " + e);
      return null;
    }
  }

  private void load(LoaderState bootLoader, MatchCriteria criteria) {
    MethodMatcher matcher =
        new MethodMatcher(criteria, new ClassCatalog(classFiles::get, criteria));
    for (String name : classFiles.keySet()) {
      // It may be loaded unseen, so a subclass that selects one of its methods must have it woven.
      bootLoader.addClass(name);
      if (isSelected(matcher.match(name))) {
        try {
          Class.forName(name, false, null);
        } catch (ClassNotFoundException | LinkageError notLoadable) {
          // Then none of its methods can run.
        }
      }
    }
  }

  private static boolean isSelected(ClassMatch match) {
    return !match.weavingErrors().isEmpty()
        || match.methods().stream().anyMatch(MatchedMethod::isRequired);
  }

  private void read(File entry) {
    try {
      if (entry.isDirectory()) {
        readFolder(entry, "");
      } else if (entry.isFile()) {
        readJar(entry);
      }
    } catch (IOException unreadable) {
      Log.debug("Cannot read " + entry + ", which is on the boot path: " + unreadable);
    }
  }

  private void readFolder(File folder, String prefix) throws IOException {
    File[] files = folder.listFiles();
    for (File file : files == null ? new File[0] : files) {
      String path = prefix + file.getName();
      if (file.isDirectory()) {
        readFolder(file, path + "/");
      } else if (path.endsWith(SUFFIX)) {
        add(path, new FileInputStream(file));
      }
    }
  }

  private void readJar(File file) throws IOException {
    try (ZipFile jar = new ZipFile(file)) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().endsWith(SUFFIX)) {
          add(entry.getName(), jar.getInputStream(entry));
        }
      }
    }
  }

  private void add(String path, InputStream content) throws IOException {
    String name = path.substring(0, path.length() - SUFFIX.length()).replace('/', '.');
    try (InputStream in = content) {
      if (!LoadedClasses.isJdkOrAgentClass(null, name)) {
        classFiles.putIfAbsent(name, ClassFiles.readAll(in));
      }
    }
  }
}
