package dev.lockweave.key;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.stream.Collectors;

/**
 * What the {@code hashCode()} of a class is made from, or another of its methods that a {@code
 * hashCode()} calls. It is read from the bytecode, because an entity that hashes only its id is a
 * good key even if another field holds an enum.
 */
final class HashCodeInputs {
  /** A method is given by its name and its descriptor. */
  static final String HASH_CODE = "hashCode()I";

  /** For a value whose text is hashed. The text is judged, and not the code that makes it. */
  static final String TO_STRING = "toString()Ljava/lang/String;";

  /** Bounds the reading of helpers that each call another, chosen at run time. */
  private static final int MAX_READINGS = 8;

  /** By the method and the known classes of its receivers. */
  private static final ClassValue<ConcurrentMap<List<?>, HashCodeInputs>> OF_CLASS =
      new ClassValue<ConcurrentMap<List<?>, HashCodeInputs>>() {
        @Override
        protected ConcurrentMap<List<?>, HashCodeInputs> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>(2);
        }
      };

  enum IdentityUse {
    NEVER,
    /** On one branch the result is the object's identity hash, as for an entity with no id yet. */
    AS_FALLBACK,
    ALWAYS
  }

  final IdentityUse identityUse;
  final List<HashedPart> parts;

  /** The values whose classes decide which code runs. */
  private final Set<ValuePath> receivers;

  HashCodeInputs(IdentityUse identityUse, List<HashedPart> parts, Set<ValuePath> receivers) {
    this.identityUse = identityUse;
    this.parts = parts;
    this.receivers = receivers;
  }

  /** As far as the class alone tells. */
  static HashCodeInputs ofClass(Class<?> type, String method) {
    return of(type, method, Collections.emptyMap());
  }

  /** This also follows the calls whose code depends on what the object holds. */
  static HashCodeInputs ofObject(Object value, String method) {
    Map<ValuePath, Set<Class<?>>> known = Collections.emptyMap();
    HashCodeInputs inputs = of(value.getClass(), method, known);
    for (int i = 1; i < MAX_READINGS && !known.keySet().containsAll(inputs.receivers); i++) {
      known = new HashMap<>(known);
      for (ValuePath path : inputs.receivers) {
        known.put(path, path.valuesIn(value).map(Object::getClass).collect(Collectors.toSet()));
      }
      inputs = of(value.getClass(), method, known);
    }
    return inputs;
  }

  private static HashCodeInputs of(
      Class<?> type, String method, Map<ValuePath, Set<Class<?>>> knownClasses) {
    List<?> key = Arrays.asList(method, knownClasses);
    // Not computeIfAbsent, because reading loads classes, and would do so under the map's lock.
    HashCodeInputs inputs = OF_CLASS.get(type).get(key);
    if (inputs == null) {
      inputs = HashCodeReader.read(type, method, knownClasses);
      OF_CLASS.get(type).put(key, inputs);
    }
    return inputs;
  }

  boolean usesIdentityFor(Object value) {
    return identityUse == IdentityUse.ALWAYS
        || (identityUse == IdentityUse.AS_FALLBACK
            && value.hashCode() == System.identityHashCode(value));
  }

  /** Values in the object, and the method that is called on each of them for its hash. */
  static final class HashedPart {
    final ValuePath path;
    final String method;

    /** Whether an array is hashed by its elements, as {@code Arrays.deepHashCode} does. */
    final boolean opensArrays;

    /** The code tests for these types, and hashes such values in some other way. */
    final Set<Class<?>> exceptTypes;

    HashedPart(ValuePath path, String method, boolean opensArrays, Set<Class<?>> exceptTypes) {
      this.path = path;
      this.method = method;
      this.opensArrays = opensArrays;
      this.exceptTypes = exceptTypes;
    }
  }
}
