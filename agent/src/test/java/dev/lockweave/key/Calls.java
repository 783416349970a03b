package dev.lockweave.key;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A call of a method with named arguments, as an expression sees it. */
final class Calls {
  private final List<String> names = new ArrayList<>();
  private final List<Object> values = new ArrayList<>();
  private Expression user;
  private Object self;

  /** Takes names and values in turn. */
  static Calls with(Object... namesAndValues) {
    Calls call = new Calls();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      call.names.add((String) namesAndValues[i]);
      call.values.add(namesAndValues[i + 1]);
    }
    return call;
  }

  Calls user(String expression) {
    user = Expression.parse(expression);
    return this;
  }

  Calls on(Object target) {
    self = target;
    return this;
  }

  Calls withoutNames() {
    names.clear();
    return this;
  }

  /** The key without its stem. */
  String key(String... parts) {
    return KeyGenerator.parts("", parse(parts), signature())
        .of(self, values.toArray())
        .get(0)
        .substring(1);
  }

  List<String> each(String... expressions) {
    return KeyGenerator.each("s", parse(expressions), signature()).of(self, values.toArray());
  }

  String digest() {
    return KeyGenerator.digest("s", "com.acme.Orders#place", signature())
        .of(self, values.toArray())
        .get(0);
  }

  Object value(String expression) {
    return Expression.parse(expression).bind(signature()).value(self, values.toArray());
  }

  boolean isTrue(String expression) {
    return Expression.parse(expression).bind(signature()).isTrue(self, values.toArray());
  }

  static List<Expression> parse(String... expressions) {
    return Arrays.stream(expressions).map(Expression::parse).toList();
  }

  private MethodSignature signature() {
    return new MethodSignature(Calls.class, names, values.size(), self == null, user);
  }
}
