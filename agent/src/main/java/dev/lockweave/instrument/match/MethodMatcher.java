package dev.lockweave.instrument.match;

import dev.lockweave.host.GeneratedProxies;
import dev.lockweave.rules.Settings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Applies the criteria to the classes of one catalog. The agent and {@code check} both use it. */
public final class MethodMatcher {
  private final MatchCriteria criteria;
  private final ClassCatalog catalog;
  private final Map<String, ClassMatch> known = new ConcurrentHashMap<>();

  public MethodMatcher(MatchCriteria criteria, ClassCatalog catalog) {
    this.criteria = criteria;
    this.catalog = catalog;
  }

  /** For class files that are not running. */
  public static MethodMatcher of(Settings settings, ClassFileSource files) {
    MatchCriteria criteria = new MatchCriteria(settings, Collections.emptyList());
    return new MethodMatcher(criteria, new ClassCatalog(files, criteria));
  }

  public ClassCatalog catalog() {
    return catalog;
  }

  /** Takes a binary name. */
  public ClassMatch select(String className) {
    ClassMatch selection = criteria.ignores(className) ? ClassMatch.NONE : known.get(className);
    if (selection != null) {
      return selection;
    }
    ClassHeader header = catalog.header(className);
    if (header != null) {
      return select(header, null);
    }
    ClassMatch unknown = new ClassMatch();
    unknown.unread.add(className);
    return unknown;
  }

  /** Selects afresh, in {@code classFile} if it is given. */
  public ClassMatch select(ClassHeader header, byte @Nullable [] classFile) {
    ClassMatch selection =
        GeneratedProxies.isGenerated(header.name, header.superName)
            ? ClassMatch.NONE
            : work(header, classFile);
    // What could not be read may be readable once it has been loaded.
    if (selection.unread.isEmpty()) {
      known.put(header.name, selection);
    }
    return selection;
  }

  private ClassMatch work(ClassHeader header, byte @Nullable [] classFile) {
    List<ClassMatch> above = new ArrayList<>(0);
    for (String supertype : header.supertypes) {
      ClassMatch inherited = select(supertype);
      if (!inherited.heritage.isEmpty() || !inherited.unread.isEmpty()) {
        above.add(inherited);
      }
    }
    List<MatchReason> naming = criteria.naming(header.name);
    if (above.isEmpty() && naming.isEmpty() && !header.annotated) {
      return ClassMatch.NONE;
    }
    if (classFile != null) {
      catalog.addMethods(header.name, classFile);
    }
    ClassMatchBuilder draft =
        new ClassMatchBuilder(header.name, new ClassHierarchy(catalog, header.name), this::select);
    above.forEach(draft::inherit);
    naming.forEach(draft::name);
    draft.annotate(criteria.annotations, catalog);
    return draft.finish();
  }

  /** The method that a virtual call runs on an instance of the class, past any bridge. */
  public @Nullable MethodDeclaration implementation(
      String className, String name, String descriptor) {
    return new ClassHierarchy(catalog, className).find(name, descriptor, owner -> true);
  }
}
