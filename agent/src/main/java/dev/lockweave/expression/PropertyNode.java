package dev.lockweave.expression;

import dev.lockweave.key.JavaTypes;
import dev.lockweave.key.KeyException;
import dev.lockweave.key.Members;
import dev.lockweave.text.Spelling;
import java.lang.reflect.Array;
import java.lang.reflect.Member;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code order.id}: a map's entry, a getter, a record component or a field. */
final class PropertyNode extends SyntaxNode {
  private final SyntaxNode target;
  private final String name;
  private final boolean nullSafe;

  PropertyNode(String source, SyntaxNode target, String name, boolean nullSafe) {
    super(source);
    this.target = target;
    this.name = name;
    this.nullSafe = nullSafe;
  }

  @Override
  @Nullable String asQualifiedName(Scope scope) {
    String qualifier = target.asQualifiedName(scope);
    return qualifier == null ? null : qualifier + '.' + name;
  }

  @Override
  @Nullable Class<?> asClass(Scope scope) {
    String qualified = asQualifiedName(scope);
    return qualified == null ? null : scope.findClass(qualified);
  }

  @Override
  Evaluator bind(Scope scope) {
    Class<?> named = asClass(scope);
    if (named != null) {
      return (self, args) -> named;
    }
    Class<?> owner = target.asClass(scope);
    if (owner != null) {
      Member constant = Members.accessible(Members.constant(owner, name));
      return (self, args) -> Members.read(constant, null);
    }
    Evaluator object = bindTarget(target, scope);
    boolean spel = scope.dialect == ExpressionDialect.SPEL;
    // A ClassValue keeps the member with its class, so a rule never retains an argument's loader.
    ClassValue<Optional<Member>> members =
        new ClassValue<Optional<Member>>() {
          @Override
          protected Optional<Member> computeValue(Class<?> type) {
            return Members.property(type, name, spel).map(Members::accessible);
          }
        };
    return (self, args) -> {
      Object value = object.evaluate(self, args);
      return value == null && nullSafe ? null : read(target.requireNonNull(value), members, spel);
    };
  }

  /**
   * Binds the part before a dot. A misspelt class is reported as such, not as an unknown argument.
   */
  static Evaluator bindTarget(SyntaxNode target, Scope scope) {
    String qualified = target.asQualifiedName(scope);
    if (scope.depth == 0 && qualified != null && qualified.matches("(.*\\.)?[A-Z][^.]*")) {
      String root = qualified.split("\\.", -1)[0];
      boolean constant =
          qualified.contains(".")
              && scope.findClass(qualified.substring(0, qualified.lastIndexOf('.'))) != null;
      if (!constant && !Spelling.nearest(root, scope.signature.argumentNames).isPresent()) {
        throw new KeyException(
            "there is no class " + qualified + ", nor an argument '" + root + "'");
      }
    }
    return target.bindOperand(scope);
  }

  private @Nullable Object read(Object object, ClassValue<Optional<Member>> members, boolean spel) {
    Class<?> type = object.getClass();
    Member member = members.get(type).orElse(null);
    if (object instanceof Map
        && (member == null || (!spel && ((Map<?, ?>) object).containsKey(name)))) {
      return ((Map<?, ?>) object).get(name);
    } else if (member != null) {
      return Members.read(member, object);
    } else if (type.isArray() && name.equals("length")) {
      return Array.getLength(object);
    }
    throw new KeyException(Members.noProperty(type, name));
  }

  @Override
  Type checkType(Scope scope, ExpressionChecker checker) {
    if (asClass(scope) != null) {
      return Class.class;
    }
    Class<?> owner = target.asClass(scope);
    if (owner != null) {
      return Members.typeOf(Members.constant(owner, name));
    }
    Type declared = target.checkType(scope, checker);
    Class<?> type = JavaTypes.raw(declared);
    Optional<Member> member = Members.property(type, name, scope.dialect == ExpressionDialect.SPEL);
    if (member.isPresent()) {
      return Members.typeOf(member.get());
    } else if (Map.class.isAssignableFrom(type)) {
      return JavaTypes.element(declared);
    } else if (type.isArray() && name.equals("length")) {
      return int.class;
    }
    checker.reportIfCertain(type, Members.noProperty(type, name));
    return Object.class;
  }
}
