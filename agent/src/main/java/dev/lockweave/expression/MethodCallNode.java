package dev.lockweave.expression;

import dev.lockweave.key.IdentityChecks;
import dev.lockweave.key.JavaTypes;
import dev.lockweave.key.KeyException;
import dev.lockweave.key.Members;
import dev.lockweave.key.Sequences;
import java.lang.reflect.Executable;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A call of a method, a static method or a constructor. */
final class MethodCallNode extends SyntaxNode {
  private final SyntaxNode target;
  private final String name;
  private final List<SyntaxNode> arguments;
  private final boolean nullSafe;

  MethodCallNode(
      String source, SyntaxNode target, String name, List<SyntaxNode> arguments, boolean nullSafe) {
    super(source);
    this.target = target;
    this.name = name;
    this.arguments = arguments;
    this.nullSafe = nullSafe;
  }

  @Override
  Evaluator bind(Scope scope) {
    Evaluator[] evaluators =
        arguments.stream().map(argument -> argument.bindOperand(scope)).toArray(Evaluator[]::new);
    ExpressionDialect dialect = scope.dialect;
    Class<?> owner = target.asClass(scope);
    if (owner != null) {
      if (IdentityChecks.givesIdentity(owner, name)) {
        throw new KeyException(
            "'" + source + "' gives an identity hash, which differs on every node");
      }
      Overloads overloads = new Overloads(owner, name, evaluators.length, true);
      return (self, args) ->
          call(overloads, null, evaluateAll(evaluators, self, args), args, dialect);
    }
    Evaluator object = PropertyNode.bindTarget(target, scope);
    ClassValue<Overloads> methods =
        new ClassValue<Overloads>() {
          @Override
          protected Overloads computeValue(Class<?> type) {
            return new Overloads(type, name, arguments.size(), false);
          }
        };
    return (self, args) -> {
      Object value = object.evaluate(self, args);
      if (value == null && nullSafe) {
        return null;
      }
      Object receiver = target.requireNonNull(value);
      if (Sequences.isConsumedBy(receiver, name) && Sequences.belongsTo(args, receiver)) {
        throw Sequences.consumed(receiver, source);
      }
      if (evaluators.length == 0) {
        IdentityChecks.checkReceiver(name, receiver, target.source);
      }
      return call(
          methods.get(receiver.getClass()),
          receiver,
          evaluateAll(evaluators, self, args),
          args,
          dialect);
    };
  }

  private @Nullable Object call(
      Overloads overloads,
      @Nullable Object receiver,
      @Nullable Object[] values,
      @Nullable Object[] args,
      ExpressionDialect dialect) {
    for (Object value : values) {
      if (value != null
          && Sequences.isSingleUse(value)
          && !overloads.asksForOwnClassOf(value)
          && Sequences.belongsTo(args, value)) {
        throw Sequences.consumed(value, source);
      }
    }
    IdentityChecks.checkArguments(
        overloads.type, name, values, source, dialect == ExpressionDialect.SPEL);
    return overloads.call(receiver, values);
  }

  @Override
  Type checkType(Scope scope, ExpressionChecker checker) {
    Class<?> owner = target.asClass(scope);
    Type declared = owner == null ? target.checkType(scope, checker) : owner;
    Class<?> type = JavaTypes.raw(declared);
    for (SyntaxNode argument : arguments) {
      Type given = argument.checkType(scope, checker);
      if (IdentityChecks.hashesArguments(type, name)) {
        checker.checkHashable(
            this, JavaTypes.raw(given).isArray() ? JavaTypes.element(given) : given);
      }
    }
    if (name.equals("hashCode") && arguments.isEmpty()) {
      checker.checkHashable(target, declared);
    }
    List<Executable> candidates = Overloads.candidates(type, name, arguments.size(), owner != null);
    if (candidates.isEmpty()) {
      checker.reportIfCertain(
          type, Overloads.noMethod(type, name, arguments.size(), owner != null));
    } else if (name.equals("toString") && arguments.isEmpty() && JavaTypes.hasIdentityText(type)) {
      checker.reportIfCertain(type, IdentityChecks.onlyIdentityText(target.source, type));
    }
    Set<Type> results = candidates.stream().map(Members::typeOf).collect(Collectors.toSet());
    return results.size() == 1 ? results.iterator().next() : Object.class;
  }
}
