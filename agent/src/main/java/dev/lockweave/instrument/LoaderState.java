package dev.lockweave.instrument;

import dev.lockweave.instrument.match.ClassCatalog;
import dev.lockweave.instrument.match.ClassFileSource;
import dev.lockweave.instrument.match.JdkClasses;
import dev.lockweave.instrument.match.MatchCriteria;
import dev.lockweave.instrument.match.MethodMatcher;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What the agent knows of one class loader's classes. It never holds the loader strongly. */
final class LoaderState implements ClassFileSource {
  private final WeakReference<ClassLoader> loader;
  private final LoaderRegistry domains;

  /** The classes that the loader has defined, each with the ids of its woven methods. */
  private final Map<String, Set<String>> defined = new ConcurrentHashMap<>();

  /** Class files that were seen as they were defined, and that could not be read again. */
  private final Map<String, byte[]> remembered = new ConcurrentHashMap<>();

  private final Map<MatchCriteria, MethodMatcher> selectors = new ConcurrentHashMap<>();

  /** Classes that were defined before a supertype of theirs could be read, by that supertype. */
  final Map<String, Set<String>> awaiting = new ConcurrentHashMap<>();

  private volatile boolean servesClasses;

  LoaderState(ClassLoader loader, LoaderRegistry domains) {
    this.loader = new WeakReference<>(loader);
    this.domains = domains;
  }

  MethodMatcher selector(MatchCriteria criteria) {
    MethodMatcher known = selectors.get(criteria);
    if (known != null) {
      return known;
    }
    ClassCatalog catalog =
        selectors.values().stream()
            .map(MethodMatcher::catalog)
            .filter(earlier -> earlier.serves(criteria))
            .findAny()
            .orElseGet(() -> new ClassCatalog(this, criteria));
    return selectors.computeIfAbsent(criteria, absent -> new MethodMatcher(criteria, catalog));
  }

  void keepOnly(MatchCriteria criteria) {
    selectors.keySet().retainAll(Collections.singleton(criteria));
  }

  /** In OSGi and JBoss Modules, a supertype's supertype may be visible only to another loader. */
  @Override
  public byte @Nullable [] read(String className) {
    byte[] classFile = readOwn(className);
    if (classFile != null || defines(className)) {
      return classFile;
    }
    LoaderState other = domains.definerOf(className, loader.get());
    return other == null ? null : other.readOwn(className);
  }

  private byte @Nullable [] readOwn(String className) {
    byte[] classFile = remembered.get(className);
    ClassLoader source = loader.get();
    if (classFile != null || source == null) {
      return classFile;
    }
    domains.calledLoader.set(true);
    classFile = ClassFileSource.of(source).read(className);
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
    return JdkClasses.LOADER.equals(loader.get());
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
