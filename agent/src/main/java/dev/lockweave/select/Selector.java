package dev.lockweave.select;

import dev.lockweave.rules.Settings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Applies the criteria to the classes of one catalog. The agent and {@code check} both use it. */
public final class Selector {
  private final Criteria criteria;
  private final Catalog catalog;
  private final Map<String, Selection> known = new ConcurrentHashMap<>();

  public Selector(Criteria criteria, Catalog catalog) {
    this.criteria = criteria;
    this.catalog = catalog;
  }

  /** For class files that are not running. */
  public static Selector of(Settings settings, ClassFiles files) {
    Criteria criteria = new Criteria(settings, Collections.emptyList());
    return new Selector(criteria, new Catalog(files, criteria));
  }

  public Catalog catalog() {
    return catalog;
  }

  /** Takes a binary name. */
  public Selection select(String className) {
    Selection selection = criteria.ignores(className) ? Selection.NONE : known.get(className);
    if (selection != null) {
      return selection;
    }
    Header header = catalog.header(className);
    if (header != null) {
      return select(header, null);
    }
    Selection unknown = new Selection();
    unknown.unread.add(className);
    return unknown;
  }

  /** Selects afresh, in {@code classFile} if it is given. */
  public Selection select(Header header, byte @Nullable [] classFile) {
    Selection selection =
        Proxies.isGenerated(header.name, header.superName)
            ? Selection.NONE
            : work(header, classFile);
    // What could not be read may be readable once it has been loaded.
    if (selection.unread.isEmpty()) {
      known.put(header.name, selection);
    }
    return selection;
  }

  private Selection work(Header header, byte @Nullable [] classFile) {
    List<Selection> above = new ArrayList<>(0);
    for (String supertype : header.supertypes) {
      Selection inherited = select(supertype);
      if (!inherited.heritage.isEmpty() || !inherited.unread.isEmpty()) {
        above.add(inherited);
      }
    }
    List<Reason> naming = criteria.naming(header.name);
    if (above.isEmpty() && naming.isEmpty() && !header.annotated) {
      return Selection.NONE;
    }
    if (classFile != null) {
      catalog.addMethods(header.name, classFile);
    }
    Draft draft = new Draft(header.name, new Lineage(catalog, header.name), this::select);
    above.forEach(draft::inherit);
    naming.forEach(draft::name);
    draft.annotate(criteria.annotations, catalog);
    return draft.finish();
  }

  /** The method that a virtual call runs on an instance of the class, past any bridge. */
  public @Nullable Declaration implementation(String className, String name, String descriptor) {
    return new Lineage(catalog, className).find(name, descriptor, owner -> true);
  }
}
