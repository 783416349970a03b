package dev.lockweave.instrument.match;

import dev.lockweave.host.GeneratedProxies;
import dev.lockweave.host.StackSpaceCheck;
import dev.lockweave.rules.Settings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Applies the criteria to the classes of one catalog. The agent and {@code check} both use it. */
public final class MethodMatcher {
  /**
   * The classes in which Kotlin, Groovy and Scala 2.11 keep the bodies of an interface's methods.
   */
  private static final String[] INTERFACE_BODY_SUFFIXES = {
    "$DefaultImpls", "$Trait$Helper", "$class"
  };

  private final MatchCriteria criteria;
  private final ClassCatalog catalog;

  /**
   * Methods are matched apart from lambdas. A class's methods depend only on its supertypes, while
   * its lambdas may implement any interface, even one that extends the class itself.
   */
  private final Map<String, ClassMatch> methodMatches = new ConcurrentHashMap<>();

  /** The whole match of each class in which a lambda may be selected. */
  private final Map<String, ClassMatch> lambdaMatches = new ConcurrentHashMap<>();

  public MethodMatcher(MatchCriteria criteria, ClassCatalog catalog) {
    this.criteria = criteria;
    this.catalog = catalog;
  }

  /** A matcher for class files that are not running. */
  public static MethodMatcher of(Settings settings, ClassFileSource files) {
    MatchCriteria criteria = new MatchCriteria(settings, Collections.emptyList());
    return new MethodMatcher(criteria, new ClassCatalog(files, criteria));
  }

  public ClassCatalog catalog() {
    return catalog;
  }

  /** Takes a binary name. */
  public ClassMatch match(String className) {
    ClassMatch known = lambdaMatches.get(className);
    if (known != null) {
      return known;
    }
    ClassMatch methods = matchMethods(className);
    ClassHeader header = criteria.ignores(className) ? null : catalog.header(className);
    return header == null ? methods : addLambdas(header, addInlinedCode(header, methods), null);
  }

  /** Matches a class that is being defined, and forgets any earlier result for its name. */
  public ClassMatch match(ClassHeader header, byte[] classFile) {
    methodMatches.remove(header.name);
    lambdaMatches.remove(header.name);
    return addLambdas(header, addInlinedCode(header, matchMethods(header, classFile)), classFile);
  }

  /** The method that a virtual call runs on an instance of the class, past any bridge. */
  public @Nullable MethodDeclaration implementation(
      String className, String name, String descriptor) {
    return new ClassHierarchy(catalog, className).find(name, descriptor, owner -> true);
  }

  private ClassMatch matchMethods(String className) {
    ClassMatch known = criteria.ignores(className) ? ClassMatch.NONE : methodMatches.get(className);
    if (known != null) {
      return known;
    }
    ClassHeader header = catalog.header(className);
    if (header != null) {
      return matchMethods(header, null);
    }
    ClassMatch unknown = new ClassMatch();
    unknown.unreadableTypes.add(className);
    return unknown;
  }

  private ClassMatch matchMethods(ClassHeader header, byte @Nullable [] classFile) {
    ClassMatch match = isGenerated(header) ? ClassMatch.NONE : buildMethodMatch(header, classFile);
    // A type that could not be read may become readable once it has been loaded.
    if (match.unreadableTypes.isEmpty()) {
      methodMatches.put(header.name, match);
    }
    return match;
  }

  private ClassMatch buildMethodMatch(ClassHeader header, byte @Nullable [] classFile) {
    List<ClassMatch> supertypes = new ArrayList<>(0);
    for (String supertype : header.supertypes) {
      ClassMatch inherited = matchMethods(supertype);
      if (!inherited.overridable.isEmpty() || !inherited.unreadableTypes.isEmpty()) {
        supertypes.add(inherited);
      }
    }
    String bodiesOf = interfaceWithBodiesIn(header.name);
    ClassMatch interfaceMatch = bodiesOf == null ? ClassMatch.NONE : matchMethods(bodiesOf);
    List<MatchReason> naming = criteria.namingMethodsOf(header.name);
    if (supertypes.isEmpty()
        && naming.isEmpty()
        && interfaceMatch.methods.isEmpty()
        && !header.hasRuleAnnotation
        && !anyNames(header.possibleAliases(), criteria::namingMethodsOf)) {
      return ClassMatch.NONE;
    }
    ClassDeclaration declaration = declaration(header, classFile);
    ClassMatchBuilder builder = new ClassMatchBuilder(header.name, catalog, this::matchMethods);
    supertypes.forEach(builder::addInherited);
    if (bodiesOf != null) {
      builder.addBodiesOf(bodiesOf, interfaceMatch);
    }
    naming.forEach(builder::addNamed);
    for (String alias :
        declaration == null ? Collections.<String>emptyList() : declaration.language.aliases()) {
      for (MatchReason reason : criteria.namingMethodsOf(alias)) {
        if (reason.rule != null) {
          builder.addNamedByAlias(reason, alias);
        }
      }
    }
    builder.addAnnotated(criteria.annotations);
    return builder.build();
  }

  /** A caller of an inline function runs its own copy, and may never load the function's class. */
  private ClassMatch addInlinedCode(ClassHeader header, ClassMatch methods) {
    ClassMatch match = methods;
    for (String inlined : header.inlinedClasses) {
      Set<String> errors = matchMethods(inlined).inlineErrors;
      if (!errors.isEmpty()) {
        match = match.copy();
        match.weavingErrors.addAll(errors);
      }
    }
    return match;
  }

  private ClassMatch addLambdas(
      ClassHeader header, ClassMatch methods, byte @Nullable [] classFile) {
    ClassDeclaration declaration =
        mayHaveSelectedLambda(header) ? declaration(header, classFile) : null;
    if (declaration == null) {
      return methods;
    }
    LambdaMatcher lambdas = new LambdaMatcher(methods, catalog, this::matchMethods);
    declaration.lambdas.forEach(lambdas::addIfImplementing);
    for (MatchReason reason : criteria.namingLambdasOf(header.name)) {
      if (!lambdas.addNamed(reason, declaration.lambdas)) {
        lambdas.reportMissing(reason, declaration);
      }
    }
    for (String alias : declaration.language.aliases()) {
      criteria
          .namingLambdasOf(alias)
          .forEach(reason -> lambdas.addNamed(reason, declaration.lambdas));
    }
    ClassMatch match = lambdas.build();
    if (match.unreadableTypes.isEmpty() && match.undecidedLambdas.isEmpty()) {
      lambdaMatches.put(header.name, match);
    }
    return match;
  }

  private boolean mayHaveSelectedLambda(ClassHeader header) {
    if (isGenerated(header)) {
      return false;
    }
    for (String type : header.lambdaInterfaces) {
      ClassMatch implemented = matchMethods(type);
      if (!implemented.unreadableTypes.isEmpty()
          || implemented.overridable.values().stream().anyMatch(MatchedMethod::hasRule)) {
        return true;
      }
    }
    return criteria.namesLambdas()
        && (!criteria.namingLambdasOf(header.name).isEmpty()
            || anyNames(header.possibleAliases(), criteria::namingLambdasOf));
  }

  private @Nullable ClassDeclaration declaration(ClassHeader header, byte @Nullable [] classFile) {
    StackSpaceCheck.requireForWeaving();
    return classFile == null
        ? catalog.declaration(header.name)
        : catalog.addDeclaration(header.name, classFile);
  }

  private static boolean anyNames(
      List<String> classNames, Function<String, List<MatchReason>> naming) {
    for (String className : classNames) {
      if (!naming.apply(className).isEmpty()) {
        return true;
      }
    }
    return false;
  }

  private static boolean isGenerated(ClassHeader header) {
    return GeneratedProxies.isGenerated(header.name, header.superName);
  }

  private static @Nullable String interfaceWithBodiesIn(String className) {
    for (String suffix : INTERFACE_BODY_SUFFIXES) {
      if (className.endsWith(suffix)) {
        return className.substring(0, className.length() - suffix.length());
      }
    }
    return null;
  }
}
