package dev.lockweave.cli.check;

import dev.lockweave.cli.application.ApplicationClasses;
import dev.lockweave.cli.application.ClassFile;
import dev.lockweave.instrument.match.MatchReason;
import dev.lockweave.instrument.match.MatchedMethod;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Finds the lambdas that implement a selected method. The JVM never shows them to an agent. */
final class Lambdas {
  private static final String FACTORY = "java/lang/invoke/LambdaMetafactory";

  private final ClassLoader strippedClasses;
  private final CheckReport report;

  /** By an abstract method's name, the types in which it is selected, and why. */
  private final Map<String, Map<String, MatchReason>> selected = new HashMap<>();

  Lambdas(ClassLoader strippedClasses, CheckReport report) {
    this.strippedClasses = strippedClasses;
    this.report = report;
  }

  void lookFor(String type, MatchedMethod method) {
    for (MatchReason reason : method.reasons()) {
      if (reason.isActive()) {
        selected
            .computeIfAbsent(method.method.name, name -> new LinkedHashMap<>())
            .putIfAbsent(type, reason);
      }
    }
  }

  void findIn(ApplicationClasses application) {
    for (ClassFile file : application.classes()) {
      try {
        if (!selected.isEmpty() && file.mentions(FACTORY)) {
          file.tree().methods.forEach(method -> findIn(file.name, method));
        }
      } catch (IllegalArgumentException | LinkageError e) {
        report.warning("The lambdas in " + file.name + " could not be checked: " + e.getMessage());
      }
    }
  }

  private void findIn(String className, MethodNode method) {
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof InvokeDynamicInsnNode
          && ((InvokeDynamicInsnNode) instruction).bsm.getOwner().equals(FACTORY)) {
        check((InvokeDynamicInsnNode) instruction, className + "#" + method.name);
      }
    }
  }

  private void check(InvokeDynamicInsnNode lambda, String place) {
    String implemented = Type.getReturnType(lambda.desc).getClassName();
    Handle body = (Handle) lambda.bsmArgs[1];
    selected
        .getOrDefault(lambda.name, Collections.emptyMap())
        .forEach(
            (type, reason) -> {
              // A reference to a selected method, such as bank::send, runs under that one's lock.
              boolean delegates =
                  body.getName().equals(lambda.name) && isSubtype(body.getOwner(), type);
              if (isSubtype(implemented, type) && !delegates) {
                report.problem(
                    String.format(
                        "%s selects %s#%s, which a lambda in %s implements, and a lambda cannot be"
                            + " locked. Name the implementing classes, or the method that calls"
                            + " it.",
                        reason, type, lambda.name, place));
              }
            });
  }

  private boolean isSubtype(String type, String supertype) {
    try {
      return strippedClasses
          .loadClass(supertype)
          .isAssignableFrom(strippedClasses.loadClass(type.replace('/', '.')));
    } catch (ClassNotFoundException notBundled) {
      return false;
    }
  }
}
