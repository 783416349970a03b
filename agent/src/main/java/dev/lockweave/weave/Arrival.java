package dev.lockweave.weave;

import dev.lockweave.select.Catalog;
import dev.lockweave.select.Criteria;
import dev.lockweave.select.Declaration;
import dev.lockweave.select.Declarations;
import dev.lockweave.select.Header;
import dev.lockweave.select.Proxies;
import dev.lockweave.select.Selection;
import dev.lockweave.select.Selector;
import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One class file on its way into the JVM. */
final class Arrival {
  private final Domain domain;
  private final byte[] classFile;
  private final boolean isLoaded;
  private final Lender lender;
  private String name = "a class";

  Arrival(Domain domain, byte[] classFile, boolean isLoaded, Lender lender) {
    this.domain = domain;
    this.classFile = classFile;
    this.isLoaded = isLoaded;
    this.lender = lender;
  }

  String name() {
    return name;
  }

  /** Returns null if there is nothing to weave, and throws if a selected method cannot be. */
  byte @Nullable [] weave(List<Plan> plans) {
    Set<String> wanted = new HashSet<>();
    Set<String> possible = new HashSet<>();
    for (Plan plan : plans) {
      Selector selector = plan.selector(domain);
      Header header;
      try {
        header = selector.catalog().add(classFile);
      } catch (IllegalArgumentException | IndexOutOfBoundsException notAClassFile) {
        return null;
      }
      name = header.name;
      if (Proxies.isGenerated(name, header.superName)) {
        return null;
      }
      domain.meet(name, classFile, !isLoaded);
      Selection selection = admit(plan, name, selector.select(header, classFile));
      for (String subtype : domain.awaiting.getOrDefault(name, Collections.emptySet())) {
        admit(plan, subtype, selector.select(subtype));
      }
      wanted.addAll(plan.wanted(name, selection));
      // Other agents add their classes to the boot path, where none is served as a resource.
      if (!selection.unread().isEmpty() && !domain.isBootPath()) {
        possible.addAll(possiblySelected(plan.criteria, selector.catalog()));
      }
    }
    domain.awaiting.remove(name);
    possible.addAll(wanted);
    try {
      return weaveExactly(possible);
    } catch (RuntimeException onlyPossibly) {
      return weaveExactly(wanted);
    }
  }

  private Selection admit(Plan plan, String className, Selection selection) {
    if (!selection.faults().isEmpty()) {
      throw new Refused(selection.faults());
    }
    for (String supertype : selection.unread()) {
      domain
          .awaiting
          .computeIfAbsent(supertype, absent -> ConcurrentHashMap.newKeySet())
          .add(className);
    }
    List<Declaration> borrowed = plan.admit(className, selection);
    // A sweep sees to the loans of loaded classes; this class's own are woven next.
    borrowed.removeIf(method -> isLoaded || method.owner.equals(name));
    lender.weave(borrowed);
    return selection;
  }

  /**
   * While a supertype cannot be read, any method might override a selected one. Such methods are
   * woven in case; by their first call every supertype has been seen, and that call decides.
   */
  private Set<String> possiblySelected(Criteria criteria, Catalog catalog) {
    domain.remember(name, classFile);
    boolean annotations =
        !domain.servesClasses()
            || criteria.annotationTypes().stream().anyMatch(type -> catalog.header(type) != null);
    return Declarations.in(classFile).stream()
        .filter(method -> method.isVirtual() && method.isWritten() && !method.isAbstract())
        .filter(method -> !Modifier.isNative(method.access))
        .filter(method -> annotations || criteria.couldName(method.name))
        .map(method -> method.id)
        .collect(Collectors.toSet());
  }

  private byte @Nullable [] weaveExactly(Set<String> methods) {
    byte[] woven = methods.isEmpty() ? null : Loom.weave(classFile, methods);
    if (woven != null) {
      domain.remember(name, classFile);
    }
    domain.setWoven(name, methods);
    return woven;
  }
}
