package dev.lockweave.instrument.match;

import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;

/** Java's methods are as the source has them. Groovy adds an overload for each default argument. */
final class JavaAndGroovyMethods implements SourceLanguage {
  @Override
  public SourceFunction functionOf(MethodReader method) {
    SourceFunction function = SourceFunction.of(method);
    if (method.annotations.containsKey("groovy.transform.Generated")) {
      for (Handle call : method.calls) {
        if (call.getOwner().equals(method.owner)
            && call.getName().equals(method.name)
            && Type.getArgumentCount(call.getDesc()) > method.parameterCount()) {
          return function.forwardingTo(call);
        }
      }
    }
    return function;
  }
}
