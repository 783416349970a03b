package dev.lockweave.instrument.match;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;

/** Finds the lambdas and method references of a class, and numbers them within their methods. */
public final class LambdaExpressions {
  /** Has a copy of each serializable lambda's call site. */
  static final String DESERIALIZER = "$deserializeLambda$";

  /** How javac, Kotlin and Scala name a lambda's body. */
  private static final Pattern BODY_NAME = Pattern.compile("^lambda\\$|\\$lambda|^\\$anonfun\\$");

  /** Methods into which Kotlin, Scala and AspectJ move the code of the method that calls them. */
  private static final Pattern MOVED_CODE =
      Pattern.compile("\\$suspendImpl$|^\\$anonfun\\$|_aroundBody\\d");

  private final Map<MethodReader, MethodDeclaration> methods;
  private final Map<String, MethodReader> byId = new HashMap<>();
  private final Map<Handle, Integer> siteCounts = new HashMap<>();
  private final Set<MethodReader> visited = new HashSet<>();
  private final List<LambdaExpression> found = new ArrayList<>();

  private LambdaExpressions(Map<MethodReader, MethodDeclaration> methods) {
    this.methods = methods;
    Set<LambdaCallSite> written = new HashSet<>();
    for (MethodReader method : methods.keySet()) {
      byId.put(method.id(), method);
      if (!method.name.equals(DESERIALIZER)) {
        written.addAll(method.lambdaSites);
      }
    }
    for (MethodReader method : methods.keySet()) {
      if (method.name.equals(DESERIALIZER)) {
        method.lambdaSites.removeAll(written);
      }
      method.lambdaSites.forEach(site -> siteCounts.merge(site.implementation, 1, Integer::sum));
    }
  }

  public static List<LambdaExpression> in(byte[] classFile) {
    return ClassDeclaration.read(classFile).lambdas;
  }

  static List<LambdaExpression> in(Map<MethodReader, MethodDeclaration> methods) {
    if (methods.keySet().stream().allMatch(method -> method.lambdaSites.isEmpty())) {
      return Collections.emptyList();
    }
    LambdaExpressions search = new LambdaExpressions(methods);
    methods.forEach(
        (method, container) -> {
          if (!isLambdaBody(method) && !MOVED_CODE.matcher(method.name).find()) {
            search.visit(method, container, Collections.emptyList());
          }
        });
    // A body that could not be traced to its method counts as a method of its own.
    methods.forEach(
        (method, container) -> search.visit(method, container, Collections.emptyList()));
    return search.found;
  }

  private void visit(MethodReader method, MethodDeclaration container, List<Integer> outerPath) {
    if (!visited.add(method)) {
      return;
    }
    int number = 0;
    for (LambdaCallSite site : method.lambdaSites) {
      List<Integer> path = new ArrayList<>(outerPath);
      path.add(++number);
      MethodReader target = ownMethod(site.implementation);
      MethodReader body = target != null && isLambdaBody(target) ? target : null;
      // A body that several sites share cannot tell through which of them it was called.
      boolean isShared = siteCounts.getOrDefault(site.implementation, 0) > 1;
      MethodDeclaration creator = Objects.requireNonNull(methods.get(method));
      found.add(
          new LambdaExpression(
              site, container, creator, path, isShared ? null : methods.get(body)));
      if (body != null) {
        visit(body, container, path);
      }
    }
    for (Handle call : number == 0 ? method.calls : Collections.<Handle>emptyList()) {
      MethodReader called = ownMethod(call);
      if (called != null && MOVED_CODE.matcher(called.name).find()) {
        visit(called, container, outerPath);
      }
    }
  }

  private @Nullable MethodReader ownMethod(Handle method) {
    return byId.get(MethodDeclaration.id(method));
  }

  /** An obfuscator renames a body, but leaves it private and synthetic. */
  private static boolean isLambdaBody(MethodReader method) {
    return BODY_NAME.matcher(method.name).find()
        || (method.isSynthetic()
            && Modifier.isPrivate(method.access)
            && !method.name.startsWith("<")
            && !MOVED_CODE.matcher(method.name).find());
  }
}
