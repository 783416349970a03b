package com.acme.weaving;

import dev.lockweave.DistributedLock;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.Proxy;
import java.util.function.Supplier;

/** Lambdas and method references, which implement selected methods or are named by their own. */
public final class Lambdas {
  private static final Job IN_INITIALIZER = id -> HeldLocks.keys();

  private final String region = "eu";

  private Lambdas() {}

  public static String plain() {
    Job job = id -> HeldLocks.keys();
    return job.run("a") + IN_INITIALIZER.run("b");
  }

  public static String capturing() {
    return new Lambdas().capture(7L, "x").run("c");
  }

  private Job capture(long wide, String text) {
    return id -> (region + wide + text).isEmpty() ? "" : HeldLocks.keys();
  }

  public static String references() {
    Job ofStatic = Lambdas::report;
    Job bound = new Lambdas()::reportHere;
    Job ofConstructor = id -> new Report(id).keys;
    Maker maker = Report::new;
    return ofStatic.run("a")
        + bound.run("b")
        + ofConstructor.run("c")
        + maker.make("d").keys
        + report("e");
  }

  public static String genericAndInherited() {
    Handler<Integer> lambda = number -> HeldLocks.keys();
    Handler<String> reference = Lambdas::report;
    TextHandler narrowed = Lambdas::report;
    TextHandler narrowedLambda = text -> HeldLocks.keys();
    Handler<String> widened = narrowed;
    return lambda.handle(1)
        + reference.handle("b")
        + narrowed.handle("c")
        + widened.handle("d")
        + narrowedLambda.twice("e");
  }

  public static String intersection() {
    Job lambda = (Marker & Job) id -> HeldLocks.keys();
    Job reference = (Marker & Job) Lambdas::report;
    return lambda.run("a") + (reference instanceof Marker ? reference.run("b") : "no marker");
  }

  public static String serialized() throws IOException, ClassNotFoundException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(
          new Job[] {
            (Job & Serializable) id -> HeldLocks.keys(), (Job & Serializable) Lambdas::report
          });
    }
    Job[] jobs =
        (Job[]) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    return jobs[0].run("a") + jobs[1].run("b");
  }

  /** A client library's proxy has no implementation behind it that could take the lock. */
  public static String referenceToProxy() {
    Job client =
        (Job)
            Proxy.newProxyInstance(
                Lambdas.class.getClassLoader(),
                new Class<?>[] {Job.class},
                (self, method, args) -> HeldLocks.keys());
    return passOn(client).run("a") + passOn(passOn(client)).run("b");
  }

  private static Job passOn(Job target) {
    return target::run;
  }

  /** The key reads a field of the implementation, which the reference does not have. */
  public static String referenceToImplementation() {
    Regional implementation = new Europe();
    Regional reference = implementation::serve;
    return reference.serve();
  }

  public static String byContainingMethod() {
    String tenant = System.getProperty("tenant", "t");
    Supplier<String> first = () -> HeldLocks.keys();
    Supplier<String> second = () -> tenant.isEmpty() ? "" : HeldLocks.keys();
    Supplier<String> third = HeldLocks::keys;
    Supplier<Supplier<String>> fourth = () -> () -> HeldLocks.keys();
    return first.get() + second.get() + third.get() + fourth.get().get();
  }

  /**
   * A class and a lambda get the same request, and then a method reference does. A call that one
   * implementation passes to another is no repeat.
   */
  public static String repeatedRequest() {
    String captured = System.getProperty("tenant", "t");
    Submission lambda = order -> captured + order;
    Submission reference = captured::concat;
    Submission toLambda = lambda::submit;
    Submission decorator = order -> "+" + reference.submit(order);
    Submission implementation =
        new Submission() {
          @Override
          public String submit(String order) {
            return order;
          }
        };
    return String.join(
        " ",
        implementation.submit("1"),
        lambda.submit("1"),
        reference.submit("1"),
        lambda.submit("2"),
        reference.submit("3"),
        toLambda.submit("4"),
        decorator.submit("5"));
  }

  @SuppressWarnings("ReferenceEquality")
  public static boolean constantReferenceKeepsItsIdentity() {
    return constant() == constant();
  }

  private static Job constant() {
    return Lambdas::report;
  }

  static String report(String id) {
    return HeldLocks.keys();
  }

  String reportHere(String id) {
    return HeldLocks.keys();
  }

  interface Job {
    String run(String id);
  }

  interface Marker {}

  interface Regional {
    String serve();
  }

  static final class Europe implements Regional {
    final String region = "eu";

    @Override
    public String serve() {
      return HeldLocks.keys();
    }
  }

  interface Maker {
    Report make(String id);
  }

  interface Submission {
    String submit(String order);
  }

  interface Handler<T> {
    @DistributedLock(name = "handle", key = "args[0]")
    String handle(T value);
  }

  interface TextHandler extends Handler<String> {
    @Override
    String handle(String text);

    default String twice(String text) {
      return handle(text) + handle(text);
    }
  }

  static final class Report {
    final String keys = HeldLocks.keys();

    Report(String id) {}
  }
}
