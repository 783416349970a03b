package dev.lockweave.instrument.match;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the rules select in one class. */
public final class ClassMatch {
  static final ClassMatch NONE = new ClassMatch();

  /** Its own selected methods, abstract ones included, by {@link MethodDeclaration#id}. */
  final Map<String, MatchedMethod> declared = new LinkedHashMap<>(0);

  /** Inherited methods that are selected for this class's instances but not for their owner's. */
  final Map<String, MatchedMethod> borrowed = new LinkedHashMap<>(0);

  /** The selected methods, here and above, whose overrides are selected too. */
  final Map<String, MatchedMethod> heritage = new LinkedHashMap<>(0);

  final Set<String> faults = new LinkedHashSet<>(0);
  final Set<String> mistakes = new LinkedHashSet<>(0);
  final Set<String> unread = new LinkedHashSet<>(0);

  ClassMatch() {}

  /** The class's own selected methods, then those that it selects among the ones it inherits. */
  public List<MatchedMethod> methods() {
    List<MatchedMethod> all = new ArrayList<>(declared.values());
    all.addAll(borrowed.values());
    return all;
  }

  public @Nullable MatchedMethod method(String id) {
    MatchedMethod own = declared.get(id);
    return own != null ? own : borrowed.get(id);
  }

  /** Why a selected method cannot run under its lock. A class with a fault must not load. */
  public Set<String> faults() {
    return Collections.unmodifiableSet(faults);
  }

  /** Rules that name this class and a method that it does not have. */
  public Set<String> mistakes() {
    return Collections.unmodifiableSet(mistakes);
  }

  /** The class or its supertypes, if they could not be read: more may be selected than is shown. */
  public Set<String> unread() {
    return Collections.unmodifiableSet(unread);
  }
}
