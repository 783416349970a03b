package dev.lockweave.expression;

import dev.lockweave.key.KeyException;
import dev.lockweave.key.KeyText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A field of a rule that adopts an annotation: text with {@code {expression}} placeholders. They
 * are filled once for each annotated method, from the annotation's attributes.
 */
public final class Template {
  /**
   * An entry beside the attributes, for a method with annotated parameters. For each parameter it
   * has a map from an annotation's class name to that annotation's attributes.
   */
  public static final String PARAMETER_ANNOTATIONS = "@parameters";

  /** Another such entry: the names by which the aspect's SpEL can reach the arguments. */
  public static final String NAMES_IN_SPRING = "@names";

  public final String text;

  /** The plain text, as literals, and the placeholders, in order. */
  private final List<SyntaxNode> pieces = new ArrayList<>();

  private boolean hasPlaceholders;

  /** Throws a {@link KeyException} on bad syntax. */
  public Template(String text) {
    this.text = text;
    StringBuilder plain = new StringBuilder();
    int at = 0;
    while (at < text.length()) {
      char c = text.charAt(at);
      if (c != '{' || text.startsWith("{{", at)) {
        plain.append(c);
        at += text.startsWith("{{", at) || text.startsWith("}}", at) ? 2 : 1;
      } else {
        int end = endOfPlaceholder(at + 1);
        addPlain(plain);
        addPlaceholder(text.substring(at + 1, end).trim());
        at = end + 1;
      }
    }
    addPlain(plain);
  }

  public boolean hasPlaceholders() {
    return hasPlaceholders;
  }

  /**
   * The filled text, or several texts if the template is one placeholder that gives a list.
   *
   * @param attributes strings, numbers, booleans and lists of them
   */
  public List<String> fill(Map<String, Object> attributes, String methodName) {
    List<@Nullable Object> values = values(new TemplateContext(attributes, false), methodName);
    if (values.size() == 1 && values.get(0) instanceof List) {
      return ((List<?>) values.get(0)).stream().map(this::constant).collect(Collectors.toList());
    }
    return Collections.singletonList(
        values.stream().map(this::constant).collect(Collectors.joining()));
  }

  /**
   * An expression for the whole key. {@link KeyGenerator#parts} adds no prefix to it, and neither
   * escapes nor hashes it.
   */
  public Expression exactKey(Map<String, Object> attributes, String methodName) {
    ExactKeyNode key =
        ExactKeyNode.join("", values(new TemplateContext(attributes, false), methodName));
    return new Expression(key.source, key);
  }

  /**
   * Why the SpEL that an annotation gives to this template cannot be reproduced, or null.
   *
   * @param checksVariables whether each variable must be among {@link #NAMES_IN_SPRING}
   */
  public @Nullable String unsupportedSpel(
      Map<String, Object> attributes, String methodName, boolean checksVariables) {
    TemplateContext context = new TemplateContext(attributes, checksVariables);
    try {
      values(context, methodName);
      return null;
    } catch (KeyException e) {
      return context.spelFailure;
    }
  }

  private String constant(@Nullable Object value) {
    return KeyText.of(ExactKeyNode.requireConstant(value), text);
  }

  private List<@Nullable Object> values(TemplateContext context, String methodName) {
    Map<String, Object> names = new LinkedHashMap<>(context.attributes);
    names.putIfAbsent("methodName", methodName);
    names.putIfAbsent("className", ExactKeyNode.ofOwner("className", Class::getName));
    names.putIfAbsent(
        "simpleClassName", ExactKeyNode.ofOwner("simpleClassName", Class::getSimpleName));
    names.putIfAbsent("user", ExactKeyNode.ofUser());
    MethodSignature signature =
        new MethodSignature(
            Object.class, new ArrayList<>(names.keySet()), names.size(), true, null);
    Scope scope = new Scope(signature, ExpressionDialect.TEMPLATE);
    List<@Nullable Object> values = new ArrayList<>();
    for (SyntaxNode piece : pieces) {
      try {
        values.add(piece.bind(scope).evaluate(context, names.values().toArray()));
      } catch (RuntimeException e) {
        throw inPlaceholder(piece.source, e);
      }
    }
    return values;
  }

  private void addPlain(StringBuilder plain) {
    if (plain.length() > 0) {
      pieces.add(new LiteralNode(plain.toString(), plain.toString()));
      plain.setLength(0);
    }
  }

  private void addPlaceholder(String placeholder) {
    try {
      pieces.add(Parser.parse(placeholder, ExpressionDialect.TEMPLATE));
      hasPlaceholders = true;
    } catch (KeyException e) {
      throw inPlaceholder(placeholder, e);
    }
  }

  private int endOfPlaceholder(int from) {
    char quote = 0;
    for (int at = from; at < text.length(); at++) {
      char c = text.charAt(at);
      if (quote == 0 && c == '}') {
        return at;
      } else if (quote != 0 && c == '\\') {
        at++;
      } else if (c == quote) {
        quote = 0;
      } else if (quote == 0 && (c == '\'' || c == '"')) {
        quote = c;
      }
    }
    throw new KeyException("A { is not closed. For the character itself, write {{");
  }

  private static KeyException inPlaceholder(String placeholder, RuntimeException failure) {
    return KeyException.in("In {" + placeholder.replaceAll("\\s+", " ") + "}", failure);
  }
}
