package dev.lockweave.cli.scan;

import dev.lockweave.bytecode.Instruction;
import dev.lockweave.cli.application.ApplicationClasses;
import org.objectweb.asm.Handle;

final class LambdaNames {
  private LambdaNames() {}

  static String patternOf(Instruction lambda, ApplicationClasses application) {
    long n =
        lambda.siblings().stream()
            .filter(
                i ->
                    i.lambdaBody() != null
                        && lambda.method.indexOf(i.node) <= lambda.method.indexOf(lambda.node))
            .count();
    return ScannedMethod.of(lambda.method, application).pattern() + "/lambda" + n;
  }

  static String describe(Instruction lambda, Handle body) {
    return body.getName().startsWith("lambda$")
        ? "A lambda in " + lambda.method
        : "A reference to " + ScannedMethod.className(body.getOwner()) + "#" + body.getName();
  }
}
