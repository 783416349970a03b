package dev.lockweave.expression;

import dev.lockweave.key.KeyException;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides whether two rules compute the same key. A reload and the comparison of nodes both use it.
 * Spelling does not matter: {@code #order?.getId()}, {@code #p0.id} and {@code args[0]['id']} all
 * become {@code args[0].id}.
 */
public final class CanonicalKey {
  private CanonicalKey() {}

  /**
   * A text that is equal for two rules if the same values follow the prefix in their keys.
   *
   * @param key the texts of the rule's {@code key}
   * @param each the texts of the rule's {@code each}
   * @param digest whether the key is a digest of the arguments
   * @param user the text of the file's {@code user}; empty if there is none
   * @param argumentNames those of the method; empty if they are unknown
   */
  public static String of(
      List<String> key,
      List<String> each,
      boolean digest,
      String user,
      List<String> argumentNames) {
    String canonicalUser = "user(" + canonical(user, Collections.emptyList(), "") + ")";
    if (digest) {
      return "digest of " + canonicalUser;
    }
    Stream<String> values =
        (each.isEmpty() ? key : each)
            .stream().map(text -> canonical(text, argumentNames, canonicalUser));
    return each.isEmpty()
        ? values.collect(Collectors.joining(" : "))
        : values.sorted().collect(Collectors.joining(" | ", "each of ", ""));
  }

  /** Text that this release cannot read is returned as it is. */
  private static String canonical(String expression, List<String> argumentNames, String user) {
    if (expression.startsWith(MvelScriptNode.PREFIX)) {
      // A script is compared by its text, together with the user expression if it reads that.
      return MvelScriptNode.mentions(expression, "user") && !argumentNames.contains("user")
          ? expression + " with " + user
          : expression;
    }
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
    boolean hasHash = tokens.accept("#");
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
    int position = Scope.position(names, token.text, hasHash);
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
