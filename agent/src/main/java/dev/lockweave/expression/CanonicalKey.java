package dev.lockweave.expression;

import dev.lockweave.key.KeyException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides whether two rules compute the same key. A reload and the comparison of nodes both use it.
 * Spelling does not matter: {@code #order?.getId()}, {@code #p0.id} and {@code args[0]['id']} all
 * become {@code args[0].id}.
 */
public final class CanonicalKey {
  private static final Pattern GETTER = Pattern.compile("(?:get|is)(\\p{Lu})(.*)");
  private static final Pattern PROPERTY_IN_QUOTES = Pattern.compile("['\"](?!\\d)\\w+['\"]");

  /** Each differs from the property of its name, which on a map is an entry. */
  private static final List<String> MAP_METHODS =
      Arrays.asList("size", "isEmpty", "keySet", "values", "entrySet");

  private final Tokenizer tokens;
  private final List<String> argumentNames;
  private final String user;
  private final Deque<String> openBrackets = new ArrayDeque<>();

  private CanonicalKey(String expression, List<String> argumentNames, String user) {
    this.tokens = new Tokenizer(expression, ExpressionDialect.MVEL);
    this.argumentNames = argumentNames;
    this.user = user;
  }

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
    String canonicalUser = canonicalUser(user);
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

  /**
   * The same for an {@code exact-key}. That is text and no expression, so every character counts.
   */
  public static String ofExactKey(String text, String user) {
    int evaluated = text.indexOf("<eval ");
    return evaluated >= 0 && MvelScriptNode.mentions(text.substring(evaluated), "user")
        ? text + " with " + canonicalUser(user)
        : text;
  }

  private static String canonicalUser(String user) {
    return "user(" + canonical(user, Collections.emptyList(), "") + ")";
  }

  private static String canonical(String expression, List<String> argumentNames, String user) {
    try {
      if (!expression.startsWith(MvelScriptNode.PREFIX)) {
        return new CanonicalKey(expression, argumentNames, user).rewrite();
      }
    } catch (KeyException fromAnotherRelease) {
      // It is compared by its text, as a script is.
    }
    return MvelScriptNode.mentions(expression, "user") && !argumentNames.contains("user")
        ? expression + " with " + user
        : expression;
  }

  private String rewrite() {
    StringBuilder text = new StringBuilder();
    while (tokens.peek().kind != Token.Category.END) {
      text.append(next());
    }
    return text.toString();
  }

  private String next() {
    if (tokens.accept(".") || tokens.accept("?.") || tokens.accept(".?")) {
      return "." + member();
    }
    boolean hasHash = tokens.accept("#");
    Token token = tokens.take();
    switch (token.kind) {
      case WORD:
        return name(token.text, hasHash);
      case LITERAL:
        return literal(token.value);
      default:
        return symbol(token.text);
    }
  }

  private String member() {
    String name = tokens.word();
    boolean takesNothing = tokens.peek().text.equals("(") && tokens.peek(1).text.equals(")");
    if (!takesNothing || MAP_METHODS.contains(name)) {
      return name;
    }
    tokens.take();
    tokens.take();
    Matcher getter = GETTER.matcher(name);
    return getter.matches() ? getter.group(1).toLowerCase(Locale.ROOT) + getter.group(2) : name;
  }

  private String name(String name, boolean hasHash) {
    if (name.equals("T") && tokens.accept("(")) {
      StringBuilder type = new StringBuilder();
      while (tokens.peek().kind != Token.Category.END && !tokens.accept(")")) {
        type.append(tokens.take().text);
      }
      return type.toString();
    }
    if (!hasHash && openBrackets.stream().anyMatch(bracket -> bracket.startsWith("."))) {
      // Within .![...] and .?[...] this is a property of the element.
      return name;
    }
    int position = Scope.position(argumentNames, name, hasHash);
    if (position >= 0) {
      return "args[" + position + "]";
    }
    return name.equals("user") ? user : name;
  }

  /** A number's type counts, since it decides how the number divides and overflows. */
  private static String literal(Object value) {
    if (value instanceof String) {
      return "'" + ((String) value).replace("'", "''") + "'";
    }
    return value instanceof Integer ? value.toString() : value + value.getClass().getSimpleName();
  }

  private String symbol(String symbol) {
    Token entry = tokens.peek();
    if (symbol.equals("[")
        && PROPERTY_IN_QUOTES.matcher(entry.text).matches()
        && tokens.peek(1).text.equals("]")) {
      tokens.take();
      tokens.take();
      return "." + entry.value;
    }
    if (symbol.endsWith("[")) {
      openBrackets.push(symbol);
    } else if (symbol.equals("]")) {
      openBrackets.poll();
    }
    return symbol;
  }
}
