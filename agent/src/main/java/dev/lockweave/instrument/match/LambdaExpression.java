package dev.lockweave.instrument.match;

import dev.lockweave.rules.MethodPattern;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One lambda or method reference in a class. The JVM shows an agent no class for it, so a lambda is
 * locked in the method that has its body, and a method reference in a wrapper around its object.
 */
public final class LambdaExpression {
  private static final String REFERENCE_ID_PREFIX = "::";

  public final LambdaCallSite site;

  /** The method, constructor or initializer that it is written in. */
  public final MethodDeclaration container;

  /** The method that makes the object. For a nested lambda that is the body of the outer one. */
  public final MethodDeclaration creator;

  /** The method with its body, or for a method reference a stand-in for the wrapper's method. */
  public final MethodDeclaration method;

  private final List<Integer> path;

  LambdaExpression(
      LambdaCallSite site,
      MethodDeclaration container,
      MethodDeclaration creator,
      List<Integer> path,
      @Nullable MethodDeclaration body) {
    this.site = site;
    this.container = container;
    this.creator = creator;
    this.path = path;
    String suffix = MethodPattern.lambdaSuffix(path);
    this.method =
        body != null
            ? body.displayedAs(container + suffix)
            : MethodDeclaration.ofMethodReference(
                REFERENCE_ID_PREFIX + creator.id + suffix,
                container.owner,
                site,
                container + suffix);
  }

  /** Whether this is the id of a method reference's {@link #method}. */
  public static boolean isReferenceId(String methodId) {
    return methodId.startsWith(REFERENCE_ID_PREFIX);
  }

  public boolean isMethodReference() {
    return isReferenceId(method.id);
  }

  /** Whether this instruction in this method makes the object, or restores a serialized one. */
  public boolean isMadeBy(String methodName, String descriptor, LambdaCallSite instruction) {
    return site.equals(instruction)
        && (methodName.equals(LambdaExpressions.DESERIALIZER)
            || (methodName.equals(creator.name) && descriptor.equals(creator.descriptor)));
  }

  boolean matches(MethodPattern pattern) {
    return pattern.matchesLambda(path) && container.hasSignatureOf(pattern);
  }

  /** The pattern that names it: {@code com.acme.Jobs#start(int)/lambda2}. */
  @Override
  public String toString() {
    return method.toString();
  }
}
