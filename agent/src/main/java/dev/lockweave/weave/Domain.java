package dev.lockweave.weave;

import dev.lockweave.select.Catalog;
import dev.lockweave.select.ClassFiles;
import dev.lockweave.select.Criteria;
import dev.lockweave.select.Jdk;
import dev.lockweave.select.Selector;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What the agent knows of one class loader's classes. It never holds the loader strongly. */
final class Domain implements ClassFiles {
  private final WeakReference<ClassLoader> loader;
  private final Domains domains;

  /** The classes that the loader has defined, each with the ids of its woven methods. */
  private final Map<String, Set<String>> defined = new ConcurrentHashMap<>();

  /** Class files that were seen as they were defined, and that could not be read again. */
  private final Map<String, byte[]> remembered = new ConcurrentHashMap<>();

  private final Map<Criteria, Selector> selectors = new ConcurrentHashMap<>();

  /** Classes that were defined before a supertype of theirs could be read, by that supertype. */
  final Map<String, Set<String>> awaiting = new ConcurrentHashMap<>();

  private volatile boolean servesClasses;

  Domain(ClassLoader loader, Domains domains) {
    this.loader = new WeakReference<>(loader);
    this.domains = domains;
  }

  Selector selector(Criteria criteria) {
    Selector known = selectors.get(criteria);
    if (known != null) {
      return known;
    }
    Catalog catalog =
        selectors.values().stream()
            .map(Selector::catalog)
            .filter(earlier -> earlier.serves(criteria))
            .findAny()
            .orElseGet(() -> new Catalog(this, criteria));
    return selectors.computeIfAbsent(criteria, absent -> new Selector(criteria, catalog));
  }

  void keepOnly(Criteria criteria) {
    selectors.keySet().retainAll(Collections.singleton(criteria));
  }

  /** In OSGi and JBoss Modules, a supertype's supertype may be visible only to another loader. */
  @Override
  public byte @Nullable [] read(String className) {
    byte[] classFile = readOwn(className);
    if (classFile != null || defines(className)) {
      return classFile;
    }
    Domain other = domains.definerOf(className, loader.get());
    return other == null ? null : other.readOwn(className);
  }

  private byte @Nullable [] readOwn(String className) {
    byte[] classFile = remembered.get(className);
    ClassLoader source = loader.get();
    if (classFile != null || source == null) {
      return classFile;
    }
    domains.calledLoader.set(true);
    classFile = ClassFiles.of(source).read(className);
    boolean encrypted =
        classFile != null
            && (classFile.length < 4 || classFile[0] != (byte) 0xca || classFile[1] != (byte) 0xfe);
    return encrypted ? null : classFile;
  }

  /** Keeps a class file that cannot be read again. A loader that has served one is trusted. */
  void meet(String className, byte[] classFile, boolean trusting) {
    if (!(trusting && servesClasses) && !remembered.containsKey(className)) {
      if (readOwn(className) == null) {
        remember(className, classFile);
      } else {
        servesClasses = true;
      }
    }
    define(className);
  }

  void remember(String className, byte[] classFile) {
    remembered.put(className, classFile.clone());
  }

  boolean isBootPath() {
    return Jdk.LOADER.equals(loader.get());
  }

  boolean servesClasses() {
    return servesClasses;
  }

  void define(String className) {
    defined.putIfAbsent(className, Collections.emptySet());
  }

  boolean defines(String className) {
    return defined.containsKey(className);
  }

  Set<String> woven(String className) {
    return defined.getOrDefault(className, Collections.emptySet());
  }

  void setWoven(String className, Set<String> methods) {
    defined.put(className, methods.isEmpty() ? Collections.emptySet() : methods);
  }
}
