package dev.lockweave.instrument;

import dev.lockweave.host.GeneratedProxies;
import dev.lockweave.host.StackSpaceCheck;
import dev.lockweave.instrument.match.ClassCatalog;
import dev.lockweave.instrument.match.ClassDeclaration;
import dev.lockweave.instrument.match.ClassHeader;
import dev.lockweave.instrument.match.ClassMatch;
import dev.lockweave.instrument.match.LambdaExpression;
import dev.lockweave.instrument.match.MatchCriteria;
import dev.lockweave.instrument.match.MatchedMethod;
import dev.lockweave.instrument.match.MethodDeclaration;
import dev.lockweave.instrument.match.MethodMatcher;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides which methods of one class file to weave, and weaves them. */
final class ClassTransformation {
  private final LoaderState loader;
  private final byte[] classFile;
  private final boolean isLoaded;
  private final InheritedMethodWeaver inheritedMethods;
  private final LogOnce log;

  private final List<MatchedMethod> selected = new ArrayList<>();

  /** The ids of the methods that cannot be ruled out yet. */
  private final Set<String> undecided = new HashSet<>();

  private boolean inheritsUnwovenMethod;

  ClassTransformation(
      LoaderState loader,
      byte[] classFile,
      boolean isLoaded,
      InheritedMethodWeaver inheritedMethods,
      LogOnce log) {
    this.loader = loader;
    this.classFile = classFile;
    this.isLoaded = isLoaded;
    this.inheritedMethods = inheritedMethods;
    this.log = log;
  }

  /** Returns null if there is nothing to weave, and throws if a selected method cannot be woven. */
  byte @Nullable [] weave(List<WeavingPlan> plans) {
    String name = "";
    for (WeavingPlan plan : plans) {
      MethodMatcher matcher = loader.matcher(plan.criteria());
      ClassHeader header;
      try {
        header = matcher.catalog().add(classFile);
      } catch (IllegalArgumentException | IndexOutOfBoundsException notAClassFile) {
        return null;
      }
      name = header.name;
      if (GeneratedProxies.isGenerated(name, header.superName)) {
        return "java.lang.reflect.Proxy".equals(header.superName)
            ? ProxyClasses.weave(loader, name, header.supertypes, classFile, plans)
            : null;
      }
      loader.addClass(name, classFile, isLoaded);
      ClassMatch match = matcher.match(header, classFile);
      List<MatchedMethod> inherited = register(plan, name, match);
      // A scan weaves what loaded classes inherit.
      inheritsUnwovenMethod |=
          !isLoaded
              && !inherited.isEmpty()
              && inherited.stream().anyMatch(inheritedMethods::mayBeUnwoven);
      for (String subtype : loader.subtypesWaitingFor(name)) {
        register(plan, subtype, matcher.match(subtype));
      }
      selected.addAll(plan.methodsToWeave(name, match));
      // Other agents add their classes to the boot path, where none can be read as a resource.
      if (!loader.isBootPath()) {
        addUndecided(name, match, plan.criteria(), matcher.catalog());
      }
    }
    byte[] woven = weaveAsManyAsPossible(name);
    loader.stopWaitingFor(name);
    return inheritsUnwovenMethod
        ? inheritedMethods.weaveBeforeFirstInstance(loader, name, woven != null ? woven : classFile)
        : woven;
  }

  /** Returns the inherited methods that must be woven for the class. */
  private List<MatchedMethod> register(WeavingPlan plan, String className, ClassMatch match) {
    if (!match.weavingErrors().isEmpty()) {
      throw new WeavingException(match.weavingErrors());
    }
    match.unreadableTypes().forEach(supertype -> loader.waitFor(supertype, className));
    return plan.register(className, match);
  }

  /**
   * If a supertype or a lambda's interface cannot be read, any method may turn out to implement a
   * selected one, so each candidate is woven. Those types are loaded before the first call, which
   * then looks up whether a rule really applies.
   */
  private void addUndecided(
      String name, ClassMatch match, MatchCriteria criteria, ClassCatalog catalog) {
    if (match.unreadableTypes().isEmpty() && match.undecidedLambdas().isEmpty()) {
      return;
    }
    loader.retainClassFile(name, classFile);
    boolean mayBeAnnotated =
        !loader.hasResources()
            || criteria.annotationTypes().stream().anyMatch(type -> catalog.header(type) != null);
    for (LambdaExpression lambda : match.undecidedLambdas()) {
      if (mayBeAnnotated || criteria.couldName(lambda.site.methodName)) {
        undecided.add(lambda.method.id);
      }
    }
    if (!match.unreadableTypes().isEmpty()) {
      if (!isLoaded) {
        loader.addUndecidedClass(name);
      }
      ClassDeclaration.read(classFile).methods.stream()
          .filter(method -> method.isVirtual() && method.isWritten() && !method.isAbstract())
          .filter(method -> !Modifier.isNative(method.access))
          .filter(method -> mayBeAnnotated || criteria.couldName(method.name))
          .forEach(method -> undecided.add(method.id));
    }
  }

  /** Gives up the undecided methods, and then the optional hooks, before it gives up the class. */
  private byte @Nullable [] weaveAsManyAsPossible(String name) {
    Set<String> required = new HashSet<>(loader.wrappedReferences(name));
    Set<String> wanted = new HashSet<>(required);
    for (MatchedMethod matched : selected) {
      wanted.add(matched.method.id);
      if (matched.isRequired()) {
        required.add(matched.method.id);
      }
    }
    Set<String> all = new HashSet<>(wanted);
    all.addAll(undecided);
    try {
      return weaveAndRecord(name, all, all);
    } catch (RuntimeException withUndecided) {
      try {
        return weaveAndRecord(name, wanted, wanted);
      } catch (RuntimeException withHooks) {
        byte[] woven = weaveAndRecord(name, required, wanted);
        log.warn("The agent cannot follow calls of " + name + ": " + withHooks);
        return woven;
      }
    }
  }

  /** The methods that are recorded but not woven are those that no scan should try again. */
  private byte @Nullable [] weaveAndRecord(
      String name, Set<String> methodIds, Set<String> recorded) {
    byte[] woven = null;
    if (!methodIds.isEmpty()) {
      StackSpaceCheck.requireForWeaving();
      ClassDeclaration declaration = ClassDeclaration.read(classFile);
      woven = AdviceWeaver.weave(classFile, locate(methodIds, declaration));
      loader.retainClassFile(name, classFile);
      loader.setMovedBodies(name, declaration.movedBodies);
      loader.addWrappedReferences(name, methodIds, isLoaded);
    }
    if (isLoaded) {
      loader.markUnconfirmed(recorded);
    }
    loader.setWovenMethods(name, recorded);
    return woven;
  }

  /** Rules follow a body that AspectJ has moved, while hooks stay on the method itself. */
  private Set<String> locate(Set<String> methodIds, ClassDeclaration declaration) {
    Set<String> located = new HashSet<>();
    for (String id : methodIds) {
      MethodDeclaration body = declaration.movedBodies.get(id);
      located.add(body == null ? id : body.id);
      if (selected.stream()
          .anyMatch(matched -> matched.method.id.equals(id) && !matched.hooks().isEmpty())) {
        located.add(id);
      }
    }
    located.removeAll(declaration.wovenMethods);
    return located;
  }
}
