package dev.lockweave.expression;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A call of a method with named arguments, as an expression sees it. */
public final class TestCall {
  private final List<String> names = new ArrayList<>();
  private final List<Object> values = new ArrayList<>();
  private Expression user;
  private Object self;

  /** Takes names and values in turn. */
  public static TestCall with(Object... namesAndValues) {
    TestCall call = new TestCall();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      call.names.add((String) namesAndValues[i]);
      call.values.add(namesAndValues[i + 1]);
    }
    return call;
  }

  public TestCall user(String expression) {
    user = Expression.parse(expression);
    return this;
  }

  public TestCall on(Object target) {
    self = target;
    return this;
  }

  public TestCall withoutNames() {
    names.clear();
    return this;
  }

  /** The key without its stem. */
  public String key(String... parts) {
    return KeyGenerator.parts("", parse(parts), signature())
        .of(self, values.toArray())
        .get(0)
        .substring(1);
  }

  public List<String> each(String... expressions) {
    return KeyGenerator.each("s", parse(expressions), signature()).of(self, values.toArray());
  }

  public String digest() {
    return KeyGenerator.digest("s", "com.acme.Orders#place", signature())
        .of(self, values.toArray())
        .get(0);
  }

  public Object value(String expression) {
    return Expression.parse(expression).bind(signature()).value(self, values.toArray());
  }

  public boolean isTrue(String expression) {
    return Expression.parse(expression).bind(signature()).isTrue(self, values.toArray());
  }

  public static List<Expression> parse(String... expressions) {
    return Arrays.stream(expressions).map(Expression::parse).toList();
  }

  private MethodSignature signature() {
    return new MethodSignature(TestCall.class, names, values.size(), self == null, user);
  }
}
