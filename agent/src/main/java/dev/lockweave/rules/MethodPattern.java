package dev.lockweave.rules;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a rule's {@code method}. A {@code *} stands for any run of characters, and a nested
 * class may be spelt with a dot or a dollar sign. A suffix such as {@code /lambda2} names a lambda
 * or method reference inside the method.
 */
public final class MethodPattern {
  private static final String WORD = "[\\p{javaJavaIdentifierPart}*]++";
  private static final String DOTTED = WORD + "(?:\\." + WORD + ")*+";
  private static final Pattern CLASS = Pattern.compile(DOTTED);

  /** Kotlin puts a hyphen into the names of methods that take a value class. */
  private static final Pattern METHOD = Pattern.compile("[\\p{javaJavaIdentifierPart}*-]++");

  private static final Pattern PARAMETER =
      Pattern.compile(
          "(?:"
              + WORD
              + " ?: ?)?("
              + DOTTED
              + ")((?: ?\\[ ?]| ?\\.\\.\\.)*+) ?\\??(?:"
              + WORD
              + ")?");
  private static final Pattern LAMBDA = Pattern.compile("lambda([1-9]\\d{0,4})?");
  private static final int ANY_LAMBDA = 0;
  private static final Pattern TYPE_ARGUMENTS = Pattern.compile("<[^<>]*>");
  private static final int MAX_LENGTH = 4096;

  public final String className;
  public final String methodName;

  /** The class's name, with a dot for each dollar sign. */
  public final String dottedClassName;

  /** Erased, simple or qualified, with {@code []} for varargs; null selects every overload. */
  public final @Nullable List<String> parameterTypes;

  /** The lambda's number in the method, then those of the lambdas nested in it. */
  private final List<Integer> lambdaPath;

  MethodPattern(String className, String methodName, @Nullable List<String> parameterTypes) {
    this(className, methodName, parameterTypes, Collections.emptyList());
  }

  private MethodPattern(
      String className,
      String methodName,
      @Nullable List<String> parameterTypes,
      List<Integer> lambdaPath) {
    this.lambdaPath = lambdaPath;
    this.className = className;
    this.dottedClassName = dotted(className);
    this.methodName = methodName;
    this.parameterTypes =
        parameterTypes == null ? null : Collections.unmodifiableList(parameterTypes);
  }

  /**
   * Reads {@code Class#name} or {@code Class.name}, with or without {@code (parameters)}.
   *
   * @throws IllegalArgumentException with the cause, worded for the author of the rule
   */
  public static MethodPattern parse(String text) {
    if (text.length() > MAX_LENGTH) {
      throw new IllegalArgumentException("A method is at most " + MAX_LENGTH + " characters long.");
    }
    String[] parts = text.split("/", -1);
    int open = parts[0].indexOf('(');
    String head = (open < 0 ? parts[0] : parts[0].substring(0, open)).trim();
    int split = head.contains("#") ? head.indexOf('#') : head.lastIndexOf('.');
    String type = head.substring(0, Math.max(split, 0));
    String method = head.substring(split + 1);
    boolean isInitializer = method.equals("<init>") || method.equals("<clinit>");
    if (isInitializer && parts.length == 1) {
      throw new IllegalArgumentException("A constructor or initializer cannot be locked.");
    }
    if (!CLASS.matcher(type).matches() || !(isInitializer || METHOD.matcher(method).matches())) {
      throw new IllegalArgumentException(
          "'" + text + "' is not a method. Write it as com.acme.Inventory#reserve.");
    }
    return new MethodPattern(
        type, method, open < 0 ? null : parameters(parts[0].substring(open)), lambdaPath(parts));
  }

  private static List<Integer> lambdaPath(String[] parts) {
    List<Integer> path = new ArrayList<>();
    for (int i = 1; i < parts.length; i++) {
      Matcher lambda = LAMBDA.matcher(parts[i].trim());
      if (!lambda.matches()) {
        throw new IllegalArgumentException(
            "'/"
                + parts[i]
                + "' is not a lambda. Write the first one in a method as com.acme.Jobs#start/lambda1.");
      }
      path.add(lambda.group(1) == null ? ANY_LAMBDA : Integer.parseInt(lambda.group(1)));
    }
    return path;
  }

  /** Spells a lambda's place in its method as a pattern does: {@code /lambda2/lambda1}. */
  public static String lambdaSuffix(List<Integer> path) {
    StringBuilder suffix = new StringBuilder();
    for (int number : path) {
      suffix.append("/lambda").append(number == ANY_LAMBDA ? "" : Integer.toString(number));
    }
    return suffix.toString();
  }

  /** Whether it names lambdas inside the method, and not the method itself. */
  public boolean namesLambda() {
    return !lambdaPath.isEmpty();
  }

  public boolean matchesLambda(List<Integer> path) {
    boolean matches = lambdaPath.size() == path.size();
    for (int i = 0; matches && i < path.size(); i++) {
      int wanted = lambdaPath.get(i);
      matches = wanted == ANY_LAMBDA || wanted == path.get(i);
    }
    return matches;
  }

  private static List<String> parameters(String text) {
    String erased = text.trim();
    while (TYPE_ARGUMENTS.matcher(erased).find()) {
      erased = TYPE_ARGUMENTS.matcher(erased).replaceAll(" ");
    }
    String invalid = "'" + text + "' is not a list of parameter types, such as (String, long).";
    if (!erased.endsWith(")")) {
      throw new IllegalArgumentException(invalid);
    }
    String inside = erased.substring(1, erased.length() - 1).replaceAll("\\s+", " ").trim();
    List<String> types = new ArrayList<>();
    for (String parameter : inside.isEmpty() ? new String[0] : inside.split(",", -1)) {
      Matcher parts = PARAMETER.matcher(parameter.trim());
      if (!parts.matches()) {
        throw new IllegalArgumentException(invalid);
      }
      types.add(parts.group(1) + parts.group(2).replace(" ", "").replace("...", "[]"));
    }
    return types;
  }

  public boolean hasWildcard() {
    return hasClassWildcard() || hasNameWildcard() || lambdaPath.contains(ANY_LAMBDA);
  }

  public boolean hasNameWildcard() {
    return methodName.contains("*");
  }

  public boolean hasClassWildcard() {
    return className.contains("*");
  }

  /** Takes a name as {@link Class#getName} gives it. */
  public boolean matchesClass(String name) {
    return Glob.matches(dottedClassName, dotted(name));
  }

  public boolean matchesName(String name) {
    return Glob.matches(methodName, name);
  }

  /** Takes names as {@link Class#getTypeName} gives them: {@code java.lang.String[]}. */
  public boolean matchesParameters(List<String> typeNames) {
    if (parameterTypes == null) {
      return true;
    }
    boolean matches = parameterTypes.size() == typeNames.size();
    for (int i = 0; matches && i < typeNames.size(); i++) {
      String wanted = dotted(parameterTypes.get(i));
      String actual = dotted(typeNames.get(i));
      matches = Glob.matches(wanted, actual) || Glob.matches("*." + wanted, actual);
    }
    return matches;
  }

  /** Whether the two, as far as their text shows, select a method in common. */
  boolean overlaps(MethodPattern other) {
    return (matchesName(other.methodName) || other.matchesName(methodName))
        && (matchesLambda(other.lambdaPath) || other.matchesLambda(lambdaPath))
        && (matchesClass(other.className) || other.matchesClass(className))
        && (parameterTypes == null
            || other.parameterTypes == null
            || matchesParameters(other.parameterTypes)
            || other.matchesParameters(parameterTypes));
  }

  /** Normalizes a class name, so that {@code Outer$Inner} and {@code Outer.Inner} are equal. */
  public static String dotted(String className) {
    return className.replace('$', '.');
  }

  /** The default lock name of a rule with this pattern. */
  String lockName() {
    return dottedClassName + "#" + methodName + lambdaSuffix(lambdaPath);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof MethodPattern
        && lockName().equals(((MethodPattern) other).lockName())
        && Objects.equals(parameterTypes, ((MethodPattern) other).parameterTypes);
  }

  @Override
  public int hashCode() {
    return 31 * dottedClassName.hashCode() + methodName.hashCode();
  }

  @Override
  public String toString() {
    String overload = parameterTypes == null ? "" : "(" + String.join(", ", parameterTypes) + ")";
    return className + "#" + methodName + overload + lambdaSuffix(lambdaPath);
  }
}
