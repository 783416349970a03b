package dev.lockweave.expression;

import dev.lockweave.key.KeyException;
import dev.lockweave.text.Spelling;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The names that a node can see: a method's, and the elements of the projections around it. */
final class Scope {
  final MethodSignature signature;
  final ExpressionDialect dialect;

  /** How many projections enclose the node. */
  final int depth;

  /** Whether a name without {@code #} can be an argument, which in SpEL it never is. */
  final boolean argumentsWithoutHash;

  Scope(MethodSignature signature, ExpressionDialect dialect) {
    this(signature, dialect, 0, dialect != ExpressionDialect.SPEL);
  }

  private Scope(
      MethodSignature signature,
      ExpressionDialect dialect,
      int depth,
      boolean argumentsWithoutHash) {
    this.signature = signature;
    this.dialect = dialect;
    this.depth = depth;
    this.argumentsWithoutHash = argumentsWithoutHash;
  }

  Scope inProjection(boolean keepsArgumentsWithoutHash) {
    return new Scope(
        signature, dialect, depth + 1, argumentsWithoutHash && keepsArgumentsWithoutHash);
  }

  /** The position of the argument called {@code name}, {@code p0} or {@code a0}; else -1. */
  int position(String name, boolean allowNumbered) {
    return position(signature.argumentNames, name, allowNumbered);
  }

  static int position(List<?> argumentNames, String name, boolean allowNumbered) {
    int named = argumentNames.indexOf(name);
    return named < 0 && allowNumbered && name.matches("[pa]\\d{1,3}")
        ? Integer.parseInt(name.substring(1))
        : named;
  }

  void requireArgument(int position, String source) {
    if (position < 0 || position >= signature.arity) {
      throw new KeyException(
          "there is no '"
              + source
              + "': the method has "
              + signature.arity
              + (signature.arity == 1 ? " argument" : " arguments"));
    }
  }

  /** The loader through which the method's own class finds other classes. */
  ClassLoader classLoader() {
    ClassLoader own = signature.owner.getClassLoader();
    return own == null ? ClassLoader.getSystemClassLoader() : own;
  }

  /** The class of that name as the method's own class sees it, not initialised; or null. */
  @Nullable Class<?> findClass(String name) {
    int dot = name.lastIndexOf('.');
    Class<?> found = load(dot < 0 ? "java.lang." + name : name);
    if (found != null) {
      return found;
    } else if (dot >= 0) {
      return findClass(name.substring(0, dot) + '$' + name.substring(dot + 1));
    }
    // An obfuscator gives classes without a package the names that properties have.
    return Character.isUpperCase(name.charAt(0)) ? load(name) : null;
  }

  private @Nullable Class<?> load(String binaryName) {
    try {
      return Class.forName(binaryName, false, classLoader());
    } catch (ClassNotFoundException | NoClassDefFoundError absent) {
      return null;
    }
  }

  KeyException unknown(String name) {
    List<String> names = signature.argumentNames;
    if (dialect == ExpressionDialect.TEMPLATE) {
      return new KeyException(
          "the annotation has no attribute '"
              + name
              + "'; the names here are "
              + String.join(", ", names)
              + "."
              + Spelling.hint(name, names));
    }
    if (names.isEmpty() && signature.arity > 0) {
      return new KeyException(
          "'"
              + name
              + "' is unknown, because the class was compiled without argument names. Use args[0]"
              + " for the first argument, args[1] for the second");
    }
    String available =
        names.isEmpty()
            ? "the method has none."
            : "the method's are " + String.join(", ", names) + ".";
    return new KeyException(
        "no argument is named '" + name + "'; " + available + Spelling.hint(name, names));
  }
}
