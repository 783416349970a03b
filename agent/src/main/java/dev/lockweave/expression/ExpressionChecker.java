package dev.lockweave.expression;

import dev.lockweave.key.ContentDigest;
import dev.lockweave.key.DigestKind;
import dev.lockweave.key.IdentityChecks;
import dev.lockweave.key.JavaTypes;
import dev.lockweave.key.KeyException;
import dev.lockweave.key.Sequences;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds from a method's declared types what would fail its calls. It uses the parser and the
 * lookups that calls use, but runs none of the application's code and initialises no class.
 */
public final class ExpressionChecker {
  private final MethodSignature signature;
  private final List<Type> parameters;
  private final Type element;
  private final Set<String> problems;
  private final Set<String> warnings;
  private String expression = "";

  /** {@code parameters} as from {@code Method.getGenericParameterTypes()}. */
  public ExpressionChecker(MethodSignature signature, List<? extends Type> parameters) {
    this.signature = signature;
    this.parameters = new ArrayList<>(parameters);
    this.element = Object.class;
    this.problems = new LinkedHashSet<>();
    this.warnings = new LinkedHashSet<>();
  }

  private ExpressionChecker(ExpressionChecker outer, Type element) {
    this.signature = outer.signature;
    this.parameters = outer.parameters;
    this.element = element;
    this.problems = outer.problems;
    this.warnings = outer.warnings;
    this.expression = outer.expression;
  }

  /** The problems found so far. Each fails a call whose arguments have the declared types. */
  public List<String> problems() {
    return new ArrayList<>(problems);
  }

  /**
   * The possible problems: a member that an interface or abstract class lacks, but a subclass may
   * have.
   */
  public List<String> warnings() {
    return new ArrayList<>(warnings);
  }

  /** Checks a {@code key}, and returns its shape, such as {@code lockweave:stock:<sku>}. */
  public String parts(String prefix, List<Expression> parts) {
    StringBuilder shape = new StringBuilder(prefix);
    for (Expression part : parts) {
      checkPrintable(part.root, typeOf(part));
      shape.append(":<").append(Expression.oneLine(part.text)).append('>');
    }
    return Expression.isExactKey(parts) ? parts.get(0).text : shape.toString();
  }

  /** Checks an {@code each}, and returns the shape of its keys. */
  public String each(String prefix, List<Expression> values) {
    for (Expression value : values) {
      Type type = JavaTypes.unwrap(typeOf(value));
      checkRepeatable(value.root, type);
      if (is(type, Map.class)) {
        report(problems, EachKeys.MAP_MESSAGE);
      } else {
        checkPrintable(
            value.root,
            EachKeys.hasSeveralValues(JavaTypes.raw(type)) ? JavaTypes.element(type) : type);
      }
    }
    return values.stream()
        .map(value -> Expression.oneLine(value.text))
        .collect(Collectors.joining(", ", prefix + ":<each of ", ">"));
  }

  /** Checks that the arguments can be digested, and returns the shape of the key. */
  public String digest(String prefix) {
    List<Class<?>> types =
        parameters.stream().<Class<?>>map(JavaTypes::raw).collect(Collectors.toList());
    if (!types.isEmpty()
        && types.stream().allMatch(type -> DigestKind.ofSupertypes(type) == DigestKind.IGNORED)) {
      problems.add(DigestKeys.NO_CONTENT_MESSAGE);
    }
    types.stream()
        .filter(type -> DigestKind.ofSupertypes(type) == DigestKind.UNREADABLE)
        .forEach(
            type -> problems.add("the digest of the arguments: " + ContentDigest.unreadable(type)));
    if (signature.user == null) {
      return prefix + ":<digest of the arguments>";
    }
    checkPrintable(UserNode.CURRENT.root, typeOf(UserNode.CURRENT));
    return prefix + ":<digest of the arguments and user>";
  }

  /** Checks a {@code when}. */
  public void condition(Expression when) {
    expect(when.root, typeOf(when), Boolean.class);
  }

  /** Checks any expression, and returns its boxed class: {@code Object} if only a call can tell. */
  public Class<?> value(Expression value) {
    return JavaTypes.raw(typeOf(value));
  }

  private Type typeOf(Expression checked) {
    expression = checked.text;
    try {
      checked.evaluator(signature);
      return checked.root.checkType(new Scope(signature, ExpressionDialect.MVEL), this);
    } catch (KeyException e) {
      report(problems, String.valueOf(e.getMessage()));
    } catch (LinkageError | TypeNotPresentException e) {
      report(warnings, "it could not be checked, for want of a class: " + e);
    }
    return Object.class;
  }

  void warn(String message) {
    report(warnings, message);
  }

  Type argument(int position) {
    return parameters.get(position);
  }

  Type element() {
    return element;
  }

  ExpressionChecker ofElement(Type type) {
    return new ExpressionChecker(this, type);
  }

  static boolean is(Type type, Class<?> wanted) {
    return wanted.isAssignableFrom(JavaTypes.raw(type));
  }

  void reportIfCertain(Class<?> type, String message) {
    if (type != Object.class) {
      report(
          Modifier.isAbstract(type.getModifiers()) && !type.isArray() ? warnings : problems,
          message);
    }
  }

  void expect(SyntaxNode node, Type type, Class<?> wanted) {
    Class<?> actual = JavaTypes.raw(type);
    if (!wanted.isAssignableFrom(actual) && !actual.isAssignableFrom(wanted)) {
      report(
          problems,
          "'"
              + node.source
              + "' is a "
              + actual.getTypeName()
              + ", not "
              + (wanted == Boolean.class ? "true or false" : "a number"));
    }
  }

  void checkHashable(SyntaxNode node, Type type) {
    Class<?> culprit = IdentityChecks.identityHashedIn(type);
    if (culprit != null) {
      report(problems, IdentityChecks.identityHash(node.source, culprit));
    }
  }

  /** Checks a value whose elements are read. */
  void checkRepeatable(SyntaxNode node, Type type) {
    if (JavaTypes.raw(type) == Iterable.class) {
      warn(Sequences.mayBeConsumed(node.source));
    }
  }

  void checkPrintable(SyntaxNode node, ExpressionDialect dialect) {
    checkPrintable(node, node.checkType(new Scope(signature, dialect), this));
  }

  /** Checks that a value of this type can become text in a key. */
  void checkPrintable(SyntaxNode node, Type type) {
    Class<?> raw = JavaTypes.raw(type);
    if (raw.isArray() || raw == Optional.class || is(raw, Collection.class) || is(raw, Map.class)) {
      checkPrintable(node, JavaTypes.element(type));
    } else if (JavaTypes.hasIdentityText(raw)
        && !(JavaTypes.isJdk(raw)
            && Modifier.isAbstract(raw.getModifiers())
            && !is(raw, AutoCloseable.class))) {
      reportIfCertain(raw, IdentityChecks.onlyIdentityText(node.source, raw));
    }
  }

  private void report(Set<String> findings, String message) {
    findings.add(Expression.failure(expression, new KeyException(message)).getMessage());
  }
}
