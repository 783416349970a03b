package dev.lockweave.instrumentation;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The source code of one selected method, with several implementations and the rule for it. */
final class GeneratedMethod {
  /** Each type of result, with the method of {@code Call} that gives it. */
  private static final String[][] RESULTS = {
    {"void", "nothing"},
    {"String", "text"},
    {"long", "number"},
    {"CompletableFuture<String>", "stage"},
    {"CompletionStage<String>", "stage"},
    {"Future<String>", "task"},
    {"Object", "stage"},
  };

  /** Makes a hidden class of the nested class {@code A}. */
  private static final String DEFINE_HIDDEN =
      "static final Supplier<Object> hidden = new com.acme.generated.HiddenClassFactory(java.lang.invoke.MethodHandles.lookup(), \"A\");";

  /** How the method is declared. In each, {@code Api} is the type that gets implemented. */
  private enum Declaration {
    INTERFACE("interface Api { RESULT work(Call c); }", "Api"),
    ANNOTATED("interface Api { ANNOTATION RESULT work(Call c); }", null),
    GENERIC("interface Top<T> { RESULT work(T c); } interface Api extends Top<Call> {}", "Top"),
    NARROWED(
        "interface Top<T> { RESULT work(T c); } interface Api extends Top<Call> { RESULT work(Call c); }",
        "Top"),
    NAMED_BELOW("interface Top { RESULT work(Call c); } interface Api extends Top {}", "Api"),
    DEFAULT_MADE_ABSTRACT(
        "interface Top { default RESULT work(Call c) { BODY } } interface Api extends Top { RESULT work(Call c); }",
        "Top"),
    /** The rule names each lambda by its method, so there are no other implementations. */
    UNSELECTED("interface Api { RESULT work(Call c); }", null);

    final String source;
    final String namedType;

    Declaration(String source, String namedType) {
      this.source = source;
      this.namedType = namedType;
    }
  }

  /** The members of a class with a method {@code create}, which gives an {@code Api}. */
  private enum Shape {
    LAMBDA("Api create() { return c -> { BODY }; }"),
    THIS_CAPTURING_LAMBDA("Api create() { return c -> { hashCode(); BODY }; }"),
    STATIC_REFERENCE("static RESULT target(Call c) { BODY } Api create() { return SELF::target; }"),
    BOUND_REFERENCE("private RESULT target(Call c) { BODY } Api create() { return this::target; }"),
    UNBOUND_REFERENCE("Api create() { return Call::WORK; }"),
    SERIALIZABLE_REFERENCE("Api create() { return (Api & java.io.Serializable) Call::WORK; }"),
    // Those above have one lambda whose only argument is the call.
    CAPTURING_LAMBDA(
        "Api create() { long n = hashCode(); String s = toString(); return c -> { s.concat(\"\" + n); BODY }; }"),
    NESTED_LAMBDA("Api create() { Supplier<Api> s = () -> c -> { BODY }; return s.get(); }"),
    CLASS("class A implements Api { METHOD } Api create() { return new A(); }"),
    ANONYMOUS("Api create() { return new Api() { METHOD }; }"),
    ENUM("enum A implements Api { ONE { METHOD } } Api create() { return A.ONE; }"),
    INHERITED(
        "class A implements Api { METHOD } class B extends A {} Api create() { return new B(); }"),
    SUPER_CALL(
        "class A implements Api { METHOD } class B extends A { public RESULT work(Call c) { RETURN super.work(c); } } Api create() { return new B(); }"),
    UNRELATED_SUPERCLASS(
        "static class A { METHOD } public static class B extends A implements Api {} Api create() { new A(); return (Api) (Object) new B(); }"),
    /** Verifying the superclass loads the subclass. */
    MADE_BY_UNRELATED_SUPERCLASS(
        "static class A { METHOD static A of() { return new B(); } } public static class B extends A implements Api {} Api create() { return (Api) A.of(); }"),
    /** The superclass is loaded first, and cannot be verified without the subclass. */
    UNVERIFIED_SUPERCLASS(
        "static class A { METHOD static A of() { return new B(); } } public static class B extends A implements Api {} Api create() { A.class.getName(); return (Api) (Object) new B(); }"),
    DEFAULT_METHOD(
        "interface A extends Api { default RESULT work(Call c) { BODY } void other(); } Api create() { A a = () -> {}; return a; }"),
    REFERENCE_TO_IMPLEMENTATION(
        "class A implements Api { METHOD } Api create() { return new A()::work; }"),
    INTERFACE_TYPED_REFERENCE(
        "class A implements Api { METHOD } Api create() { Api a = new A(); return a::work; }"),
    /** No implementation is behind the proxy, as with an HTTP client or a SQL mapper. */
    PROXY_REFERENCE(
        "Api create() { Api a = (Api) Proxy.newProxyInstance(Api.class.getClassLoader(), new Class<?>[] {Api.class}, (p, m, args) -> { Call c = (Call) args[0]; ANSWER }); return a::work; }"),
    BARE_PROXY(
        "Api create() { return (Api) Proxy.newProxyInstance(Api.class.getClassLoader(), new Class<?>[] {Api.class}, (p, m, args) -> { Call c = (Call) args[0]; ANSWER }); }"),
    /** The agent cannot see the implementation behind the proxy, so both take the lock. */
    LOOKUP_PROXY(
        "class A implements Api { METHOD } Api create() { Api[] all = {new A()}; return (Api) Proxy.newProxyInstance(Api.class.getClassLoader(), new Class<?>[] {Api.class}, (p, m, args) -> m.invoke(all[0], args)); }"),
    FORWARDING_PROXY_REFERENCE(
        "class A implements Api { METHOD } Api create() { Api a = new A(); Api b = (Api) Proxy.newProxyInstance(Api.class.getClassLoader(), new Class<?>[] {Api.class}, (p, m, args) -> m.invoke(a, args)); return b::work; }"),
    HIDDEN(
        "public static class A implements Api { METHOD } DEFINE_A Api create() { return NEW_A; }"),
    HIDDEN_HEIR(
        "public static class S { METHOD } public static class A extends S implements Api {} DEFINE_A Api create() { new S(); return NEW_A; }"),
    HIDDEN_CLASS_REFERENCE(
        "public static class A implements Api { METHOD } DEFINE_A Api create() { Api a = NEW_A; return a::work; }"),
    PROXY(
        "Api create() { Api a = c -> { BODY }; return (Api) Proxy.newProxyInstance(Api.class.getClassLoader(), new Class<?>[] {Api.class}, (p, m, args) -> m.invoke(a, args)); }");

    final String source;

    Shape(String source) {
      this.source = source;
    }

    boolean isMethodReference() {
      return name().endsWith("_REFERENCE");
    }

    /** Whether a rule cannot reach the objects or classes that it made before. */
    boolean needsRuleFirst() {
      return isMethodReference() || name().startsWith("HIDDEN");
    }
  }

  final int number;
  private final Declaration declaration;
  private final String[] result;
  private final List<Shape> shapes = new ArrayList<>();
  private final StringBuilder implementations = new StringBuilder();

  GeneratedMethod(int number, Random random) {
    this.number = number;
    this.declaration = Declaration.values()[random.nextInt(Declaration.values().length)];
    this.result = RESULTS[random.nextInt(RESULTS.length)];
    int choices =
        declaration == Declaration.UNSELECTED
            ? Shape.CAPTURING_LAMBDA.ordinal()
            : Shape.values().length;
    for (int left = 2 + random.nextInt(4); left > 0; left--) {
      add(Shape.values()[random.nextInt(choices)], random);
    }
  }

  private void add(Shape shape, Random random) {
    String self = "Impl" + shapes.size();
    shapes.add(shape);
    String receiver = random.nextBoolean() ? "kept" : "create()";
    if (declaration.source.contains("Top<T>") && random.nextBoolean()) {
      receiver = "((Top<Call>) " + receiver + ")";
    }
    String call =
        result[0].equals("void")
            ? receiver + ".work(c); return null;"
            : "return " + receiver + ".work(c);";
    implementations.append(
        "  public static class %s implements Function<Call, Object> { %s final Api kept = create(); public Object apply(Call c) { %s } }%n"
            .formatted(self, shape.source.replace("SELF", self), call));
  }

  String className() {
    return "generated.M" + number;
  }

  String source() {
    return """
        package generated;
        import com.acme.generated.Call;
        import java.lang.reflect.Proxy;
        import java.util.concurrent.*;
        import java.util.function.*;
        public class M%d {
          %s
        %s}
        """
        .formatted(number, declaration.source, implementations)
        .replace(
            "ANNOTATION",
            "@dev.lockweave.DistributedLock(name = \"m%d\", key = \"args[0].key\", waitTime = \"forever\")"
                .formatted(number))
        .replace("DEFINE_A", DEFINE_HIDDEN)
        .replace("NEW_A", "(Api) hidden.get()")
        .replace("METHOD", "public RESULT work(Call c) { BODY }")
        .replace("ANSWER", result[0].equals("void") ? "BODY return null;" : "BODY")
        .replace("BODY", "RETURN c.WORK();")
        .replace("RETURN", result[0].equals("void") ? "" : "return")
        .replace("RESULT", result[0])
        .replace("WORK", result[1]);
  }

  /** An annotated method has no rule, and is locked whenever the agent is on. */
  boolean isAnnotated() {
    return declaration == Declaration.ANNOTATED;
  }

  boolean hasMethodReference() {
    return shapes.stream().anyMatch(Shape::isMethodReference);
  }

  String rule() {
    String pattern =
        declaration == Declaration.UNSELECTED
            ? "Impl*#create/lambda1"
            : declaration.namedType + "#work";
    return "{method: '%s.%s', name: m%d, key: 'args[0].key', wait: forever}"
        .formatted(className(), pattern, number);
  }

  /** As {@code com.acme.generated.Implementation} takes them. */
  Stream<String> implementations() {
    return IntStream.range(0, shapes.size())
        .mapToObj(
            i ->
                "%d,%s$Impl%d,%b"
                    .formatted(number, className(), i, shapes.get(i).needsRuleFirst()));
  }
}
