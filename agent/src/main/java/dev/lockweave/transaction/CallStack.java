package dev.lockweave.transaction;

import dev.lockweave.host.GeneratedProxies;
import java.util.Optional;
import java.util.stream.Stream;

/** A thread's stack at one moment, in which to find the application's methods. */
final class CallStack {
  /** The packages that stand between a bean and its caller in frameworks and servers. */
  private static final String[] INFRASTRUCTURE = {
    "java.",
    "javax.",
    "jakarta.",
    "jdk.",
    "sun.",
    "com.sun.",
    "org.springframework.",
    "org.aspectj.",
    "net.sf.cglib.",
    "com.google.inject.",
    "org.jboss.",
    "org.wildfly.",
    "com.arjuna.",
    "io.undertow.",
    "org.apache.",
    "org.eclipse.",
    "org.glassfish.",
    "weblogic.",
    "com.bea.",
    "com.oracle.",
    "com.ibm.ejs.",
    "com.ibm.ws.",
  };

  /** Its frames are decoded only when they are asked for, which is most of the cost. */
  private final Throwable trace = new Throwable();

  private CallStack() {}

  static CallStack capture() {
    return new CallStack();
  }

  /** The application's method that called {@code method}, which is spelt {@code Class#name}. */
  Optional<String> callerOf(String method) {
    boolean passed = false;
    for (StackTraceElement frame : trace.getStackTrace()) {
      // A method's bridges and overloads appear under its own name.
      if (nameOf(frame).equals(method)) {
        passed = true;
      } else if (passed && isApplication(frame)) {
        return Optional.of(nameOf(frame));
      }
    }
    return Optional.empty();
  }

  Optional<String> callerOfTransactionTemplate() {
    return callerOf("org.springframework.transaction.support.TransactionTemplate#execute");
  }

  private static boolean isApplication(StackTraceElement frame) {
    String type = frame.getClassName();
    return Stream.of(INFRASTRUCTURE).noneMatch(type::startsWith)
        && !GeneratedProxies.hasGeneratedName(type)
        && !type.contains("$Proxy");
  }

  /** A lambda's body is named after the method that contains it, since that is the one to lock. */
  private static String nameOf(StackTraceElement frame) {
    return frame.getClassName()
        + '#'
        + frame.getMethodName().replaceFirst("^lambda\\$(.+?)\\$.*", "$1");
  }
}
