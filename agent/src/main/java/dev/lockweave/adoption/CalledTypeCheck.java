package dev.lockweave.adoption;

import dev.lockweave.bytecode.Instruction;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Tells where an aspect gets a class's name from. Behind a JDK proxy the type that declares the
 * called method is an interface, whereas the bean's own class is the same behind any proxy.
 */
final class CalledTypeCheck {
  private static final Pattern DECLARING_TYPE =
      Pattern.compile("org/aspectj/.*Signature\\.getDeclaringType(Name)?");
  private static final Pattern CALLED_METHOD =
      Pattern.compile("org/(aspectj|aopalliance)/.*\\.getMethod");
  private static final Pattern DECLARING_CLASS =
      Pattern.compile("java/lang/reflect/Method\\.getDeclaringClass");
  private static final Pattern CLASS_NAME = Pattern.compile("java/lang/Class\\.get\\w*Name");

  private CalledTypeCheck() {}

  /** Whether the code reads the type that declares the called method, and names no other class. */
  static boolean isOnlyNamedClass(List<Instruction> code) {
    return code.stream().anyMatch(CalledTypeCheck::isCalledType)
        && code.stream()
            .filter(call -> call.calls(CLASS_NAME))
            .flatMap(call -> call.sources(0).stream())
            .allMatch(CalledTypeCheck::isCalledType);
  }

  private static boolean isCalledType(Instruction value) {
    return value.calls(DECLARING_TYPE)
        || (value.calls(DECLARING_CLASS)
            && value.sources(0).stream().allMatch(method -> method.calls(CALLED_METHOD)));
  }
}
