package dev.lockweave.discovery.trace;

import dev.lockweave.instrument.match.MethodDeclaration;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Type;

/** A method of the application whose calls are recorded. Equal by identity. */
public final class WatchedMethod {
  public final MethodDeclaration declaration;

  /** How a rule selects it. */
  public final String pattern;

  /** False for a lambda's body, and for a method of an anonymous class. */
  public final boolean canHaveRule;

  public final MethodChecks checks;

  final List<ArgumentPath> argumentPaths = new ArrayList<>();

  /** How many recorded calls in a row ran no SQL. Threads may lose counts, which does no harm. */
  int callsWithoutSql;

  /** Pays for the traces that begin in this method. */
  final RecordingBudget budget = new RecordingBudget();

  public WatchedMethod(
      MethodDeclaration declaration, String pattern, boolean canHaveRule, MethodChecks checks) {
    this.declaration = declaration;
    this.pattern = pattern;
    this.canHaveRule = canHaveRule;
    this.checks = checks;
    List<String> names = declaration.argumentNames;
    for (Type type : Type.getArgumentTypes(declaration.descriptor)) {
      int index = argumentPaths.size();
      String name = index < names.size() ? names.get(index) : "args[" + index + "]";
      argumentPaths.add(
          new ArgumentPath(
              null, ArgumentPath.ArgumentStep.PROPERTY, name, type.getSort() >= Type.ARRAY));
    }
  }

  /**
   * Whether the other is this method, or a lambda or an anonymous class that may be written in it.
   */
  public boolean contains(WatchedMethod other) {
    MethodDeclaration inner = other.declaration;
    return equals(other)
        || inner.owner.startsWith(declaration.owner + "$")
        || (inner.owner.equals(declaration.owner)
            && (inner.name.startsWith("lambda$" + declaration.name + "$")
                // Java 8 names a nested lambda after no method, and Eclipse names none after any.
                || inner.name.matches("lambda\\$(null\\$)?\\d+")));
  }
}
