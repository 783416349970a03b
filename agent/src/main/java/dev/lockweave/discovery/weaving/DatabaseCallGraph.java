package dev.lockweave.discovery.weaving;

import dev.lockweave.bytecode.RootPackages;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * Works out which of the application's methods can lead to SQL, so that only those are woven.
 *
 * <p>A JVM keeps no arguments for a stack trace, so a method must be woven before its call begins.
 * Reading the bytecode beforehand is what lets a single call be enough to find a race and its key.
 *
 * <p>One thread changes the graph. Any thread may ask {@link #methodsToWatch}.
 */
final class DatabaseCallGraph {
  private static final int MAX_BYTES = 5_000_000;

  /** More than are watched, since the methods of interfaces and superclasses count here too. */
  private static final int MAX_MARKED_METHODS = 5_000;

  /** A framework implements these with a proxy, which it may not have made yet. */
  private static final Pattern DATA_ACCESS_INTERFACE =
      Pattern.compile("(?i)(mapper|repository|repo|dao)$");

  private static final Pattern ANONYMOUS_CLASS = Pattern.compile("\\$\\d+$");

  private final Map<String, ClassCalls> classes = new ConcurrentHashMap<>();

  /** Types of which every method is taken to run SQL. */
  private final Set<String> databaseTypes = ConcurrentHashMap.newKeySet();

  private final Map<String, Set<String>> methodsLeadingToSql = new ConcurrentHashMap<>();
  private final Set<String> projectsWithSql = ConcurrentHashMap.newKeySet();
  private volatile int bytes;
  private int markedMethods;
  private boolean changed;

  static boolean isAnonymous(String className) {
    return ANONYMOUS_CLASS.matcher(className).find();
  }

  boolean wants(String className) {
    return bytes < MAX_BYTES && !classes.containsKey(className);
  }

  boolean isFull() {
    return bytes >= MAX_BYTES || markedMethods >= MAX_MARKED_METHODS;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only one thread adds.
  void add(ClassCalls type) {
    bytes += type.approximateBytes();
    classes.put(type.name, type);
    changed = true;
    if (type.extendsDatabaseApi
        || (type.isInterface && DATA_ACCESS_INTERFACE.matcher(type.name).find())) {
      addDatabaseType(type.name);
    }
  }

  void addDatabaseType(String className) {
    changed |= databaseTypes.add(className);
  }

  /** Reflection and event buses hide calls from the bytecode, so stack samples add to the graph. */
  void markLeadsToSql(String className, String method) {
    if (markedMethods < MAX_MARKED_METHODS
        && methodsLeadingToSql.computeIfAbsent(className, this::firstMark).add(method)) {
      markedMethods++;
      changed = true;
    }
  }

  private Set<String> firstMark(String className) {
    projectsWithSql.add(RootPackages.of(className));
    return ConcurrentHashMap.newKeySet();
  }

  /** Follows what was added through to all callers, and returns whether anything was added. */
  boolean propagate() {
    boolean anyChange = changed;
    while (changed) {
      changed = false;
      classes.values().forEach(this::propagateIn);
    }
    return anyChange;
  }

  private void propagateIn(ClassCalls type) {
    type.methodsCalling(this::leadsToSql).forEach(method -> markLeadsToSql(type.name, method));
    Set<String> marked = markedIn(type.name);
    if (!marked.isEmpty() && isAnonymous(type.name)) {
      markLeadsToSql(type.name, "<init>");
    }
    // A call may name the supertype of the class that has the method, or a subtype.
    for (String supertype : type.supertypes) {
      copyMarks(type.name, supertype);
      copyMarks(supertype, type.name);
      if (databaseTypes.contains(supertype)) {
        addDatabaseType(type.name);
      }
    }
  }

  private void copyMarks(String from, String to) {
    for (String method : markedIn(from)) {
      if (!method.startsWith("<")) {
        markLeadsToSql(to, method);
      }
    }
  }

  private boolean leadsToSql(String className, String method) {
    return databaseTypes.contains(className) || markedIn(className).contains(method);
  }

  private Set<String> markedIn(String className) {
    return methodsLeadingToSql.getOrDefault(className, Collections.emptySet());
  }

  /** For a class that is loaded. */
  Set<String> methodsToWatch(String className) {
    Set<String> names = new HashSet<>(markedIn(className));
    ClassCalls type = classes.get(className);
    if (type != null) {
      // Leaves out what it only inherits or overrides, unless that calls something.
      names.retainAll(type.methodsCalling((anyClass, anyMethod) -> true));
    }
    names.removeIf(name -> name.startsWith("<"));
    return names;
  }

  /** For a class that is being loaded, and may be new to the graph along with what it calls. */
  Set<String> methodsToWatch(ClassCalls type) {
    Set<String> names = methodsToWatch(type.name);
    // An unread callee may run SQL, but hardly in a library of which no part has been seen to.
    boolean isNew = wants(type.name) && projectsWithSql.contains(RootPackages.of(type.name));
    names.addAll(
        type.methodsCalling(
            (owner, method) -> leadsToSql(owner, method) || (isNew && wants(owner))));
    return names;
  }
}
