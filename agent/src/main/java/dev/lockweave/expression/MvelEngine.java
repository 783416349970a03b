package dev.lockweave.expression;

import dev.lockweave.key.KeyException;
import java.io.Serializable;
import java.lang.reflect.InvocationTargetException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mvel2.CompileException;
import org.mvel2.MVEL;
import org.mvel2.ParserConfiguration;
import org.mvel2.ParserContext;
import org.mvel2.integration.impl.MapVariableResolverFactory;
import org.mvel2.integration.impl.SimpleValueResolver;
import org.mvel2.optimizers.OptimizerFactory;

/** Compiles and runs scripts with MVEL itself. Every failure is a {@link KeyException}. */
final class MvelEngine {
  private static final Pattern UNKNOWN_CLASS =
      Pattern.compile(
          "class not found|unknown class|cannot resolve identifier|could not resolve class");
  private static final Pattern QUALIFIED_CLASS_NAME = Pattern.compile("\\w\\.\\p{Lu}|import\\s");

  static {
    // The default optimizer generates classes, which cannot see those of the application.
    OptimizerFactory.setDefaultOptimizer(OptimizerFactory.SAFE_REFLECTIVE);
  }

  private MvelEngine() {}

  /**
   * Compiles a script before the application's classes may be loaded. If MVEL stops at a class that
   * it does not find, the rest of the script is checked when it is bound to a method.
   */
  static void checkSyntax(String script) {
    JdkOnlyLoader loader = new JdkOnlyLoader();
    try {
      compile(script, Collections.emptySet(), loader);
    } catch (KeyException e) {
      boolean needsApplicationClass =
          UNKNOWN_CLASS.matcher(String.valueOf(e.getMessage())).find()
              && QUALIFIED_CLASS_NAME.matcher(script).find();
      if (!needsApplicationClass) {
        throw e;
      }
    } catch (TooManyLookups e) {
      throw new KeyException("its dotted names are too long or too many");
    }
  }

  static Serializable compile(String script, Set<String> variables, ClassLoader loader) {
    ParserConfiguration configuration = new ParserConfiguration();
    configuration.setClassLoader(loader);
    ParserContext context = new ParserContext(configuration);
    variables.forEach(name -> context.addInput(name, Object.class));
    try {
      return MVEL.compileExpression(script, context);
    } catch (CompileException e) {
      throw new KeyException("MVEL cannot compile it: " + summary(e));
    } catch (RuntimeException | StackOverflowError e) {
      // MVEL reports some syntax errors, such as a trailing dot, by failing inside its parser.
      throw new KeyException("MVEL cannot compile it: it is incomplete or malformed");
    }
  }

  /**
   * Compiles the script anew for each call. A compiled script keeps the overloads that it chose for
   * the first values that it saw, and converts later values to fit. So after a call with 1, {@code
   * String.valueOf(x)} gives "2" for 2.5, and two nodes would compute different keys.
   *
   * @param variables each is computed only if the script reads it
   */
  static @Nullable Object run(
      String script,
      @Nullable Object self,
      Map<String, Supplier<@Nullable Object>> variables,
      ScriptClassLoader loader) {
    MapVariableResolverFactory factory = new MapVariableResolverFactory(new HashMap<>());
    variables.forEach(
        (name, value) -> factory.getVariableResolvers().put(name, new LazyVariable(value)));
    try {
      return MVEL.executeExpression(compile(script, variables.keySet(), loader), self, factory);
    } catch (RuntimeException e) {
      loader.forgetMissingClasses();
      throw translate(e);
    } finally {
      OptimizerFactory.clearThreadAccessorOptimizer();
    }
  }

  /** MVEL's own exceptions are not kept as the cause, since the application cannot load them. */
  private static KeyException translate(RuntimeException failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof KeyException) {
        return (KeyException) cause;
      } else if (cause instanceof InvocationTargetException) {
        if (cause.getCause() instanceof InterruptedException) {
          Thread.currentThread().interrupt();
        }
        return new KeyException("a method threw " + cause.getCause(), cause.getCause());
      }
    }
    return new KeyException("MVEL failed: " + summary(failure));
  }

  /** MVEL's messages have the form "[Error: ...]", followed by lines that quote the script. */
  private static String summary(RuntimeException failure) {
    String message =
        failure instanceof CompileException ? failure.getMessage() : failure.toString();
    return String.valueOf(message)
        .replaceFirst("(?s)^\\[Error: (.*?)]\\s*\\[Near.*", "$1")
        .replaceFirst(": org\\.mvel2\\.ParserContext@\\w+", "");
  }

  /**
   * MVEL tries every split of a dotted name as a class, which takes minutes for a very long one. So
   * this loader reads no files of the application's, and ends the search at a limit.
   */
  private static final class JdkOnlyLoader extends ClassLoader {
    private static final int MAX_LOOKUPS = 10_000;
    private int lookups;

    JdkOnlyLoader() {
      super(null);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (++lookups > MAX_LOOKUPS) {
        throw new TooManyLookups();
      }
      if (name.startsWith("java.")) {
        return Class.forName(name, false, MvelEngine.class.getClassLoader());
      }
      throw new ClassNotFoundException(name);
    }
  }

  /** An error, because MVEL catches exceptions and goes on searching. */
  private static final class TooManyLookups extends Error {
    private static final long serialVersionUID = 1L;
  }

  @SuppressWarnings("serial") // It is never serialized.
  private static final class LazyVariable extends SimpleValueResolver {
    private @Nullable Supplier<@Nullable Object> initialValue;

    LazyVariable(Supplier<@Nullable Object> initialValue) {
      super(null);
      this.initialValue = initialValue;
    }

    @Override
    public @Nullable Object getValue() {
      if (initialValue != null) {
        setValue(initialValue.get());
      }
      return super.getValue();
    }

    @Override
    public void setValue(@Nullable Object value) {
      initialValue = null;
      super.setValue(value);
    }
  }
}
