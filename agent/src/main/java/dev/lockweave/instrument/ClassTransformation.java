package dev.lockweave.instrument;

import dev.lockweave.host.GeneratedProxies;
import dev.lockweave.instrument.match.ClassCatalog;
import dev.lockweave.instrument.match.ClassHeader;
import dev.lockweave.instrument.match.ClassMatch;
import dev.lockweave.instrument.match.MatchCriteria;
import dev.lockweave.instrument.match.MethodDeclaration;
import dev.lockweave.instrument.match.MethodDeclarations;
import dev.lockweave.instrument.match.MethodMatcher;
import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One class file on its way into the JVM. */
final class ClassTransformation {
  private final LoaderState domain;
  private final byte[] classFile;
  private final boolean isLoaded;
  private final InheritedMethodWeaver lender;
  private String name = "a class";

  ClassTransformation(
      LoaderState domain, byte[] classFile, boolean isLoaded, InheritedMethodWeaver lender) {
    this.domain = domain;
    this.classFile = classFile;
    this.isLoaded = isLoaded;
    this.lender = lender;
  }

  String name() {
    return name;
  }

  /** Returns null if there is nothing to weave, and throws if a selected method cannot be. */
  byte @Nullable [] weave(List<WeavingPlan> plans) {
    Set<String> wanted = new HashSet<>();
    Set<String> possible = new HashSet<>();
    for (WeavingPlan plan : plans) {
      MethodMatcher selector = plan.selector(domain);
      ClassHeader header;
      try {
        header = selector.catalog().add(classFile);
      } catch (IllegalArgumentException | IndexOutOfBoundsException notAClassFile) {
        return null;
      }
      name = header.name;
      if (GeneratedProxies.isGenerated(name, header.superName)) {
        return null;
      }
      domain.meet(name, classFile, !isLoaded);
      ClassMatch selection = admit(plan, name, selector.select(header, classFile));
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

  private ClassMatch admit(WeavingPlan plan, String className, ClassMatch selection) {
    if (!selection.faults().isEmpty()) {
      throw new WeavingException(selection.faults());
    }
    for (String supertype : selection.unread()) {
      domain
          .awaiting
          .computeIfAbsent(supertype, absent -> ConcurrentHashMap.newKeySet())
          .add(className);
    }
    List<MethodDeclaration> borrowed = plan.admit(className, selection);
    // A sweep sees to the loans of loaded classes; this class's own are woven next.
    borrowed.removeIf(method -> isLoaded || method.owner.equals(name));
    lender.weave(borrowed);
    return selection;
  }

  /**
   * While a supertype cannot be read, any method might override a selected one. Such methods are
   * woven in case; by their first call every supertype has been seen, and that call decides.
   */
  private Set<String> possiblySelected(MatchCriteria criteria, ClassCatalog catalog) {
    domain.remember(name, classFile);
    boolean annotations =
        !domain.servesClasses()
            || criteria.annotationTypes().stream().anyMatch(type -> catalog.header(type) != null);
    return MethodDeclarations.in(classFile).stream()
        .filter(method -> method.isVirtual() && method.isWritten() && !method.isAbstract())
        .filter(method -> !Modifier.isNative(method.access))
        .filter(method -> annotations || criteria.couldName(method.name))
        .map(method -> method.id)
        .collect(Collectors.toSet());
  }

  private byte @Nullable [] weaveExactly(Set<String> methods) {
    byte[] woven = methods.isEmpty() ? null : AdviceWeaver.weave(classFile, methods);
    if (woven != null) {
      domain.remember(name, classFile);
    }
    domain.setWoven(name, methods);
    return woven;
  }
}
