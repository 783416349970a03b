package dev.lockweave.expression;

import dev.lockweave.key.KeyException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The annotated method that a {@link Template} is being filled for. */
final class TemplateContext {
  final Map<String, Object> attributes;

  /** Set when the method's SpEL is what failed, and not the template. */
  @Nullable String spelFailure;

  private final List<?> parameters;

  /** Null where a variable need not be known to the aspect. */
  private final @Nullable List<?> namesInSpring;

  TemplateContext(Map<String, Object> given, boolean checksVariables) {
    this.attributes = new LinkedHashMap<>(given);
    Object annotated = attributes.remove(Template.PARAMETER_ANNOTATIONS);
    this.parameters = annotated == null ? Collections.emptyList() : (List<?>) annotated;
    List<?> names = (List<?>) attributes.remove(Template.NAMES_IN_SPRING);
    this.namesInSpring = checksVariables ? names : null;
  }

  /** Throws for a {@code #variable} whose value in the aspect is not that of an argument. */
  void checkVariables(String spel) {
    if (namesInSpring == null) {
      return;
    }
    Tokenizer tokens = new Tokenizer(spel, ExpressionDialect.SPEL);
    while (tokens.peek().kind != Token.Category.END) {
      String name = tokens.take().text.equals("#") ? tokens.word() : "this";
      if (!name.equals("this") && Scope.position(namesInSpring, name, true) < 0) {
        throw new KeyException(
            "In SpEL \""
                + spel
                + "\", '#"
                + name
                + "' is not an argument"
                + (namesInSpring.isEmpty()
                    ? " that Spring can name. Since 6.1 it needs the compiler's -parameters"
                    : ""));
      }
    }
  }

  /**
   * SpEL for each argument whose parameter has an annotation, in order.
   *
   * @param annotation a simple or qualified name
   * @param pathAttribute the annotation's attribute that may name a property of the argument
   */
  List<String> annotatedArguments(String annotation, @Nullable String pathAttribute) {
    String nameEnd = "." + annotation.replace('$', '.');
    List<String> arguments = new ArrayList<>();
    for (int position = 0; position < parameters.size(); position++) {
      for (Map.Entry<?, ?> present : ((Map<?, ?>) parameters.get(position)).entrySet()) {
        if (("." + present.getKey()).replace('$', '.').endsWith(nameEnd)) {
          String path = pathAttribute == null ? "" : path(present, pathAttribute);
          arguments.add("#p" + position + (path.isEmpty() ? "" : "." + path));
        }
      }
    }
    return arguments;
  }

  private static String path(Map.Entry<?, ?> annotation, String attribute) {
    Object path = ((Map<?, ?>) annotation.getValue()).get(attribute);
    if (path == null) {
      throw new KeyException("@" + annotation.getKey() + " has no attribute '" + attribute + "'");
    }
    return path.toString().trim();
  }
}
