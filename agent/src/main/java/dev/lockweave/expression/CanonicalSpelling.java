package dev.lockweave.expression;

import dev.lockweave.key.KeyException;
import java.util.List;
import java.util.Locale;

/**
 * One spelling for the many ways to write an expression, so that two nodes' rules can be compared.
 * {@code #order?.getId()}, {@code #p0.id} and {@code args[0]['id']} all become {@code args[0].id}.
 */
public final class CanonicalSpelling {
  private CanonicalSpelling() {}

  /**
   * Text that this release cannot read is returned as it is.
   *
   * @param user what to put for {@code user}
   */
  public static String of(String expression, List<String> argumentNames, String user) {
    try {
      Tokenizer tokens = new Tokenizer(expression, true);
      StringBuilder text = new StringBuilder();
      while (tokens.peek().kind != Token.Kind.END) {
        text.append(next(tokens, argumentNames, user));
      }
      return text.toString();
    } catch (KeyException unreadable) {
      return expression;
    }
  }

  private static String next(Tokenizer tokens, List<String> names, String user) {
    if (tokens.accept(".") || tokens.accept("?.") || tokens.accept(".?")) {
      return "." + member(tokens);
    }
    boolean hashed = tokens.accept("#");
    Token token = tokens.take();
    if (token.text.equals("[")
        && tokens.peek().value instanceof String
        && tokens.peek().kind == Token.Kind.LITERAL
        && tokens.peek(1).text.equals("]")) {
      Object entry = tokens.take().value;
      tokens.take();
      return "." + entry;
    }
    if (token.kind != Token.Kind.WORD) {
      return token.kind == Token.Kind.LITERAL && token.value instanceof String
          ? "'" + token.value + "'"
          : token.value.toString();
    }
    if (token.text.equals("T") && tokens.accept("(")) {
      StringBuilder type = new StringBuilder();
      while (tokens.peek().kind != Token.Kind.END && !tokens.accept(")")) {
        type.append(tokens.take().text);
      }
      return type.toString();
    }
    int position = Scope.position(names, token.text, hashed);
    if (position >= 0) {
      return "args[" + position + "]";
    }
    return token.text.equals("user") ? user : token.text;
  }

  private static String member(Tokenizer tokens) {
    String name = tokens.word();
    if (!tokens.peek().text.equals("(") || !tokens.peek(1).text.equals(")")) {
      return name;
    }
    tokens.take();
    tokens.take();
    String property = name.replaceFirst("^(get|is)(?=\\p{Lu})", "");
    return property.substring(0, 1).toLowerCase(Locale.ROOT) + property.substring(1);
  }
}
