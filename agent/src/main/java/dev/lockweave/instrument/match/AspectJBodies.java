package dev.lockweave.instrument.match;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.objectweb.asm.Handle;

/**
 * Finds the method bodies that AspectJ has moved out of their methods to apply around advice. The
 * advice may run such a body later or on another thread, as {@code @Async} does, so the lock
 * belongs on the body.
 *
 * <p>Each advice adds a level: {@code pay} runs an advice that proceeds to {@code pay_aroundBody2},
 * which runs another that proceeds to {@code pay_aroundBody0}.
 */
final class AspectJBodies {
  private static final String BODY = "_aroundBody";

  /** The closure class or the inlined advice. Its number is one above that of its body. */
  private static final Pattern PROCEED =
      Pattern.compile("(?:\\$AjcClosure|_aroundBody)(\\w+_)?(\\d{1,9})(?:\\.<init>|\\$advice)$");

  /** These aspects proceed at once, and a lock is better taken before its transaction begins. */
  private static final String TRANSACTION_ASPECTS = "org.springframework.transaction.aspectj.";

  private AspectJBodies() {}

  /** By a method's id, the innermost level that any advice but a transaction's proceeds to. */
  static Map<String, MethodDeclaration> in(Map<MethodReader, MethodDeclaration> methods) {
    Map<String, MethodReader> bodies = new HashMap<>();
    for (MethodReader method : methods.keySet()) {
      if (method.name.contains(BODY)) {
        bodies.put(method.name, method);
      }
    }
    if (bodies.isEmpty()) {
      return Collections.emptyMap();
    }
    Map<String, MethodDeclaration> moved = new HashMap<>();
    for (MethodReader method : methods.keySet()) {
      Map<String, MethodReader> unvisited = new HashMap<>(bodies);
      for (MethodReader level = method; level != null; ) {
        Set<String> aspects = aspectsCalledBy(level);
        MethodReader body = unvisited.remove(method.name + BODY + bodySuffix(level));
        if (body == null || !takesParametersOf(method, body) || !onlyRunsAdvice(level, aspects)) {
          break;
        }
        if (!aspects.stream().allMatch(aspect -> aspect.startsWith(TRANSACTION_ASPECTS))) {
          moved.put(method.id(), methods.get(body));
        }
        level = body;
      }
    }
    return Collections.unmodifiableMap(moved);
  }

  private static String bodySuffix(MethodReader level) {
    for (Handle call : level.calls) {
      Matcher proceed = PROCEED.matcher(call.getOwner() + "." + call.getName());
      if (proceed.find()) {
        return Objects.toString(proceed.group(1), "") + (Integer.parseInt(proceed.group(2)) - 1);
      }
    }
    return "";
  }

  private static Set<String> aspectsCalledBy(MethodReader level) {
    return level.calls.stream()
        .filter(call -> call.getName().equals("aspectOf"))
        .map(Handle::getOwner)
        .collect(Collectors.toSet());
  }

  /** The body takes the receiver, the method's parameters, and perhaps a join point. */
  private static boolean takesParametersOf(MethodReader method, MethodReader body) {
    String receiver = method.isStatic() ? "" : "L" + method.owner.replace('.', '/') + ";";
    String expected = "(" + receiver + method.descriptor.substring(1);
    return body.descriptor.equals(expected)
        || body.descriptor.equals(expected.replace(")", "Lorg/aspectj/lang/JoinPoint;)"));
  }

  /** Advice around a call inside the method is compiled alike, but leaves the other code there. */
  private static boolean onlyRunsAdvice(MethodReader level, Set<String> aspects) {
    return level.calls.stream()
        .allMatch(
            call ->
                aspects.contains(call.getOwner())
                    || call.getOwner().startsWith("org.aspectj.")
                    || call.getOwner().contains("$AjcClosure")
                    || call.getName().startsWith("ajc$")
                    || call.getName().contains(BODY)
                    || call.getName().equals("hasAspect")
                    || readsAnnotation(call));
  }

  private static boolean readsAnnotation(Handle call) {
    return call.getOwner().startsWith("java.lang.")
        && call.getName()
            .matches("getClass|forName|getDeclaredMethod|getAnnotation|isAnnotationPresent");
  }
}
