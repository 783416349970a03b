package dev.lockweave.expression;

import dev.lockweave.http.CurrentRequest;
import dev.lockweave.key.JavaTypes;
import dev.lockweave.key.KeyException;
import dev.lockweave.key.Members;
import java.lang.reflect.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A name on its own: an argument, {@code args}, {@code this}, {@code user}, {@code http} or a
 * class.
 */
final class NameNode extends SyntaxNode {
  private enum Meaning {
    ARGUMENT,
    ARGUMENTS,
    THIS,
    ELEMENT,
    USER,
    HTTP,
    NIL,
    EMPTY,
    OTHER
  }

  private final String name;
  private final boolean hasHash;

  NameNode(String source, String name, boolean hasHash) {
    super(source);
    this.name = name;
    this.hasHash = hasHash;
  }

  boolean isArgumentList(Scope scope) {
    return meaning(scope) == Meaning.ARGUMENTS;
  }

  private Meaning meaning(Scope scope) {
    if (scope.depth > 0 && (name.equals("$") || name.equals("this"))) {
      return Meaning.ELEMENT;
    }
    if (!hasHash && !scope.argumentsWithoutHash) {
      return Meaning.OTHER;
    }
    if (scope.position(name, hasHash) >= 0) {
      return Meaning.ARGUMENT;
    }
    switch (scope.dialect == ExpressionDialect.SPEL ? "" : name) {
      case "args":
        return Meaning.ARGUMENTS;
      case "this":
        return Meaning.THIS;
      case "user":
        return Meaning.USER;
      case "http":
        return scope.dialect == ExpressionDialect.MVEL ? Meaning.HTTP : Meaning.OTHER;
      case "nil":
        return Meaning.NIL;
      case "empty":
        return Meaning.EMPTY;
      default:
        return Meaning.OTHER;
    }
  }

  @Override
  Evaluator bind(Scope scope) {
    MethodSignature signature = scope.signature;
    int arity = signature.arity;
    switch (meaning(scope)) {
      case ARGUMENT:
        int position = scope.position(name, hasHash);
        scope.requireArgument(position, source);
        return (self, args) -> args[position];
      case ARGUMENTS:
        return (self, args) -> Arrays.copyOf(args, arity);
      case THIS:
        if (signature.isStatic) {
          throw new KeyException("a static method has no 'this'");
        }
        return (self, args) -> self;
      case ELEMENT:
        return (self, args) -> args[args.length - 1];
      case USER:
        return UserNode.CURRENT.root.bind(scope);
      case HTTP:
        return (self, args) -> CurrentRequest.find();
      case NIL:
        return (self, args) -> null;
      case EMPTY:
        return (self, args) -> ValueComparison.EMPTY;
      default:
        Class<?> type = asClass(scope);
        return type == null ? ofElement(scope).bind(scope) : (self, args) -> type;
    }
  }

  @Override
  Type checkType(Scope scope, ExpressionChecker checker) {
    if (hidesPropertyOf(checker.element(), scope)) {
      checker.warn(
          "'" + name + "' is the same for every element. For the element's own, write $." + name);
    }
    switch (meaning(scope)) {
      case ARGUMENT:
        return checker.argument(scope.position(name, hasHash));
      case ARGUMENTS:
        return Object[].class;
      case THIS:
        return scope.signature.owner;
      case ELEMENT:
        return checker.element();
      case USER:
        return UserNode.CURRENT.root.checkType(scope, checker);
      case HTTP:
        return CurrentRequest.class;
      case OTHER:
        return asClass(scope) == null ? ofElement(scope).checkType(scope, checker) : Class.class;
      default:
        return Object.class;
    }
  }

  /** As in MVEL, a variable comes before a property of a projection's element. */
  private boolean hidesPropertyOf(Type element, Scope scope) {
    Meaning meaning = meaning(scope);
    return !hasHash
        && meaning != Meaning.OTHER
        && meaning != Meaning.ELEMENT
        && Members.property(JavaTypes.raw(element), name, false).isPresent();
  }

  private SyntaxNode ofElement(Scope scope) {
    if (scope.depth > 0 && !hasHash) {
      return new PropertyNode(source, new NameNode("the element", "$", false), name, false);
    }

    throw scope.unknown(name);
  }

  @Override
  @Nullable Class<?> asClass(Scope scope) {
    return asQualifiedName(scope) == null ? null : scope.findClass(name);
  }

  @Override
  @Nullable String asQualifiedName(Scope scope) {
    return !hasHash && scope.dialect != ExpressionDialect.SPEL && meaning(scope) == Meaning.OTHER
        ? name
        : null;
  }
}
