package dev.lockweave.expression;

import dev.lockweave.key.IdentityChecks;
import dev.lockweave.key.KeyException;
import dev.lockweave.key.ScriptArguments;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A whole script, which {@link MvelEngine} runs. The agent checks what it is given, and its result.
 */
final class MvelScriptNode extends SyntaxNode {
  /** What marks the text of an expression as a script. */
  static final String PREFIX = "mvel:";

  private static final int MAX_LENGTH = 20_000;

  private final ScriptArguments arguments;

  /** Throws a {@link KeyException} for a syntax error. */
  MvelScriptNode(String script) {
    super(script);
    if (script.isEmpty()) {
      throw new KeyException("the script is empty");
    } else if (script.length() > MAX_LENGTH) {
      throw new KeyException("it is longer than 20,000 characters");
    }
    MvelEngine.checkSyntax(script);
    arguments = new ScriptArguments(script);
  }

  /** Whether a script has {@code name} as a word that does not follow a dot. */
  static boolean mentions(String script, String name) {
    return Pattern.compile("(?<![\\w.$])" + Pattern.quote(name) + "(?![\\w$])")
        .matcher(script)
        .find();
  }

  @Override
  Evaluator bind(Scope scope) {
    Map<String, Evaluator> variables = variables(scope);
    ScriptClassLoader loader = new ScriptClassLoader(scope.classLoader());
    MvelEngine.compile(source, variables.keySet(), loader);
    return (self, args) -> {
      Map<String, Supplier<@Nullable Object>> values = new HashMap<>();
      variables.forEach((name, value) -> values.put(name, () -> value.evaluate(self, args)));
      Object result = MvelEngine.run(source, self, values, loader);
      if (result instanceof String) {
        IdentityChecks.checkScriptText((String) result);
      }
      return result;
    };
  }

  private Map<String, Evaluator> variables(Scope scope) {
    List<String> names = new ArrayList<>(scope.signature.argumentNames);
    names.add("args");
    names.add("http");
    if (scope.signature.user != null) {
      names.add("user");
    }
    Map<String, Evaluator> variables = new LinkedHashMap<>();
    for (String name : names) {
      if (mentions(source, name)) {
        Evaluator value = new NameNode(name, name, false).bind(scope);
        variables.put(name, guarded(name, value, scope.signature.argumentNames.contains(name)));
      }
    }
    return variables;
  }

  /** Refuses an argument that the script could consume, at the moment the script asks for it. */
  private Evaluator guarded(String name, Evaluator variable, boolean isArgument) {
    return (self, args) -> {
      Object value = variable.evaluate(self, args);
      if (isArgument) {
        arguments.check(name, value);
      } else if (name.equals("args") && value != null) {
        arguments.checkAll((Object[]) value);
      }
      return value;
    };
  }

  @Override
  Type checkType(Scope scope, ExpressionChecker checker) {
    checker.warn("'check' cannot see inside a script, so only its syntax was checked");
    return Object.class;
  }
}
