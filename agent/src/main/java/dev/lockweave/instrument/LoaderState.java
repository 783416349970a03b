package dev.lockweave.instrument;

import dev.lockweave.instrument.match.ClassCatalog;
import dev.lockweave.instrument.match.ClassFileSource;
import dev.lockweave.instrument.match.JdkClasses;
import dev.lockweave.instrument.match.LambdaExpression;
import dev.lockweave.instrument.match.MatchCriteria;
import dev.lockweave.instrument.match.MethodDeclaration;
import dev.lockweave.instrument.match.MethodMatcher;
import java.lang.ref.WeakReference;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What the agent knows about one class loader's classes. It never holds the loader strongly. */
final class LoaderState implements ClassFileSource {
  private final WeakReference<ClassLoader> loader;
  private final LoaderRegistry loaders;
  private final Map<MatchCriteria, MethodMatcher> matchers = new ConcurrentHashMap<>();

  /** The classes that the loader has defined, each with the ids of its woven methods. */
  private final Map<String, Set<String>> wovenMethods = new ConcurrentHashMap<>();

  /** The files of woven classes, and of those that the loader does not have as resources. */
  private final Map<String, byte[]> retainedClassFiles = new ConcurrentHashMap<>();

  /** By a supertype that could not be read, the classes that were defined before it. */
  private final Map<String, Set<String>> waitingSubtypes = new ConcurrentHashMap<>();

  /** By class, its {@link ClassDeclaration#movedBodies}. */
  private final Map<String, Map<String, MethodDeclaration>> movedBodies = new ConcurrentHashMap<>();

  /**
   * By class, the method references that are wrapped, each with whether all of its objects are.
   * They stay wrapped until a detach, so that a rule can be taken out and put back.
   */
  private final Map<String, Map<String, Boolean>> wrappedReferences = new ConcurrentHashMap<>();

  /** The threads that are in the loader's code, which may load a class and so come back here. */
  private final Set<Thread> readingThreads = ConcurrentHashMap.newKeySet();

  /** The classes that are being defined, and have a supertype that could not be read. */
  private final Set<String> undecidedClasses = ConcurrentHashMap.newKeySet();

  /** A retransformation records a method as woven before the JVM has put the new code in place. */
  private final Set<String> unconfirmedMethods = ConcurrentHashMap.newKeySet();

  private volatile boolean hasResources;

  LoaderState(ClassLoader loader, LoaderRegistry loaders) {
    this.loader = new WeakReference<>(loader);
    this.loaders = loaders;
  }

  MethodMatcher matcher(MatchCriteria criteria) {
    MethodMatcher known = matchers.get(criteria);
    if (known != null) {
      return known;
    }
    MethodMatcher created = newMatcher(criteria);
    return matchers.computeIfAbsent(criteria, absent -> created);
  }

  /** A matcher that is not kept. */
  MethodMatcher newMatcher(MatchCriteria criteria) {
    ClassCatalog catalog =
        matchers.values().stream()
            .map(MethodMatcher::catalog)
            .filter(earlier -> earlier.isReusableFor(criteria))
            .findAny()
            .orElseGet(() -> new ClassCatalog(this, criteria));
    return new MethodMatcher(criteria, catalog);
  }

  void dropMatchersExcept(MatchCriteria criteria) {
    matchers.keySet().retainAll(Collections.singleton(criteria));
  }

  /** In OSGi and JBoss Modules, a supertype's supertype may be visible only to another loader. */
  @Override
  public byte @Nullable [] read(String className) {
    byte[] classFile = readOwn(className);
    if (classFile != null || defines(className)) {
      return classFile;
    }
    LoaderState definer = loaders.definerOf(className, loader.get());
    return definer == null ? null : definer.readOwn(className);
  }

  private byte @Nullable [] readOwn(String className) {
    byte[] classFile = retainedClassFiles.get(className);
    ClassLoader source = loader.get();
    if (classFile != null || source == null || !readingThreads.add(Thread.currentThread())) {
      return classFile;
    }
    try {
      classFile = ClassFileSource.of(source).read(className);
    } finally {
      readingThreads.remove(Thread.currentThread());
    }
    boolean isEncrypted =
        classFile != null
            && (classFile.length < 4 || classFile[0] != (byte) 0xca || classFile[1] != (byte) 0xfe);
    return isEncrypted ? null : classFile;
  }

  /**
   * Keeps the class file if the loader does not have it as a resource. To save a read for each new
   * class, a loader that has had one is assumed to have them all.
   */
  void addClass(String className, byte[] classFile, boolean isLoaded) {
    if ((isLoaded || !hasResources) && !retainedClassFiles.containsKey(className)) {
      if (readOwn(className) == null) {
        retainClassFile(className, classFile);
      } else {
        hasResources = true;
      }
    }
    addClass(className);
  }

  void addClass(String className) {
    wovenMethods.putIfAbsent(className, Collections.emptySet());
  }

  void retainClassFile(String className, byte[] classFile) {
    retainedClassFiles.put(className, classFile.clone());
  }

  /** The platform loader also stands for the boot path. */
  @Nullable ClassLoader classLoader() {
    return loader.get();
  }

  boolean isBootPath() {
    return JdkClasses.PLATFORM_LOADER.equals(loader.get());
  }

  boolean hasResources() {
    return hasResources;
  }

  boolean defines(String className) {
    return wovenMethods.containsKey(className);
  }

  Set<String> wovenMethods(String className) {
    return wovenMethods.getOrDefault(className, Collections.emptySet());
  }

  void setWovenMethods(String className, Set<String> methodIds) {
    wovenMethods.put(className, methodIds.isEmpty() ? Collections.emptySet() : methodIds);
  }

  /** Whether the method is woven, and its woven code is known to be the one that runs. */
  boolean isInPlace(MethodDeclaration method) {
    return wovenMethods(method.owner).contains(method.id)
        && !unconfirmedMethods.contains(method.id);
  }

  void markUnconfirmed(Set<String> methodIds) {
    unconfirmedMethods.addAll(methodIds);
  }

  void confirmInPlace(Set<String> methodIds) {
    unconfirmedMethods.removeAll(methodIds);
  }

  void addUndecidedClass(String className) {
    undecidedClasses.add(className);
  }

  boolean removeUndecidedClass(String className) {
    return undecidedClasses.remove(className);
  }

  void waitFor(String supertype, String subtype) {
    waitingSubtypes
        .computeIfAbsent(supertype, absent -> ConcurrentHashMap.newKeySet())
        .add(subtype);
  }

  Set<String> subtypesWaitingFor(String supertype) {
    return waitingSubtypes.getOrDefault(supertype, Collections.emptySet());
  }

  void stopWaitingFor(String supertype) {
    waitingSubtypes.remove(supertype);
  }

  Map<String, MethodDeclaration> movedBodies(String className) {
    return movedBodies.getOrDefault(className, Collections.emptyMap());
  }

  void setMovedBodies(String className, Map<String, MethodDeclaration> bodies) {
    if (!bodies.isEmpty()) {
      movedBodies.put(className, bodies);
    }
  }

  Set<String> wrappedReferences(String className) {
    return wrappedReferences.getOrDefault(className, Collections.emptyMap()).keySet();
  }

  /** Takes note of the method references among these ids. */
  void addWrappedReferences(
      String className, Collection<String> methodIds, boolean mayHaveEarlierObjects) {
    for (String id : methodIds) {
      if (LambdaExpression.isReferenceId(id)) {
        wrappedReferences
            .computeIfAbsent(className, absent -> new ConcurrentHashMap<>())
            .merge(id, !mayHaveEarlierObjects, Boolean::logicalOr);
      }
    }
  }

  boolean areAllObjectsWrapped(String className, String referenceId) {
    return wrappedReferences
        .getOrDefault(className, Collections.emptyMap())
        .getOrDefault(referenceId, false);
  }
}
