package dev.lockweave.call;

/**
 * A selected method. It is described by name, because reflecting on a class's methods fails if any
 * of them mentions a class that is absent.
 */
public final class Target {
  public final Class<?> type;
  public final String name;
  public final String descriptor;
  public final boolean isStatic;

  public Target(Class<?> type, String name, String descriptor, boolean isStatic) {
    this.type = type;
    this.name = name;
    this.descriptor = descriptor;
    this.isStatic = isStatic;
  }

  int arity() {
    return descriptor
        .substring(1, descriptor.indexOf(')'))
        .replaceAll("\\[*(L[^;]*;|.)", "a")
        .length();
  }

  /** Throws {@link TypeNotPresentException} if the application lacks the class. */
  public Class<?> returnType() {
    String returnOnly = "(" + descriptor.substring(descriptor.indexOf(')'));
    return java.lang.invoke.MethodType.fromMethodDescriptorString(returnOnly, type.getClassLoader())
        .returnType();
  }

  @Override
  public String toString() {
    return type.getName() + '#' + name;
  }
}
