package dev.lockweave.key;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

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

  private static final ClassValue<ConcurrentMap<String, HashCodeInputs>> OF_CLASS =
      new ClassValue<ConcurrentMap<String, HashCodeInputs>>() {
        @Override
        protected ConcurrentMap<String, HashCodeInputs> computeValue(Class<?> type) {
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

  HashCodeInputs(IdentityUse identityUse, List<HashedPart> parts) {
    this.identityUse = identityUse;
    this.parts = parts;
  }

  static HashCodeInputs of(Class<?> type, String method) {
    // Not computeIfAbsent, because reading loads classes, and would do so under the map's lock.
    HashCodeInputs inputs = OF_CLASS.get(type).get(method);
    if (inputs == null) {
      inputs = HashCodeReader.read(type, method);
      OF_CLASS.get(type).put(method, inputs);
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
