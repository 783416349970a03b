package dev.lockweave.expression;

import dev.lockweave.key.KeyException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits an expression into tokens, and hands them to the parser one at a time. */
final class Tokenizer {
  private static final int MAX_LENGTH = 2000;
  private static final String[] SYMBOLS =
      (">>> .![ .?[ ?. .? ?: == != <= >= && || << >> ** ~= + - * / % < > ! ~ & | ^ ? : . , ( ) [ ]"
              + " { } #")
          .split(" ");

  /** A number up to its suffix, or a hexadecimal one up to its {@code x}. */
  private static final Pattern DIGITS = Pattern.compile("\\d+(\\.\\d+)?([eE][+-]?\\d+)?");

  private final String text;
  private final boolean isSpel;
  private final List<Token> tokens = new ArrayList<>();
  private int next;

  Tokenizer(String text, ExpressionDialect dialect) {
    if (text.length() > MAX_LENGTH) {
      throw new KeyException("it is longer than 2,000 characters");
    }
    this.text = text;
    this.isSpel = dialect == ExpressionDialect.SPEL;
    int at = 0;
    while (at < text.length()) {
      if (Character.isWhitespace(text.charAt(at))) {
        at++;
      } else {
        Token token = read(at);
        tokens.add(token);
        at = token.end();
      }
    }
    tokens.add(new Token(Token.Category.END, "", "", at));
  }

  Token peek() {
    return peek(0);
  }

  Token peek(int ahead) {
    return tokens.get(Math.min(next + ahead, tokens.size() - 1));
  }

  Token take() {
    Token token = peek();
    next++;
    return token;
  }

  boolean accept(String expected) {
    boolean found = peek().text.equals(expected);
    if (found) {
      next++;
    }
    return found;
  }

  void expect(String expected) {
    if (!accept(expected)) {
      throw unexpected("'" + expected + "'");
    }
  }

  String word() {
    if (peek().kind != Token.Category.WORD) {
      throw unexpected("a name");
    }
    return take().text;
  }

  /** The text from {@code first} to the token last taken. */
  String textSince(Token first) {
    return text.substring(first.start, peek(-1).end());
  }

  KeyException unexpected(String expected) {
    Token found = peek();
    return found.kind == Token.Category.END
        ? new KeyException("expected " + expected + " at the end")
        : syntaxError("expected " + expected + ", not '" + found.text + "',", found.start);
  }

  private Token read(int at) {
    char first = text.charAt(at);
    if (first == '\'' || first == '"') {
      return string(at);
    }
    if (first >= '0' && first <= '9') {
      return number(at);
    }
    if (Character.isJavaIdentifierStart(first)) {
      String word = text.substring(at, endOfWord(at));
      return new Token(Token.Category.WORD, word, word, at);
    }
    for (String symbol : SYMBOLS) {
      if (text.startsWith(symbol, at)) {
        return new Token(Token.Category.SYMBOL, symbol, symbol, at);
      }
    }
    String advice =
        first == '='
            ? " (compare with ==)"
            : first == '@' ? " (Spring beans are out of reach; call a static method)" : "";
    throw syntaxError("unexpected '" + first + "'" + advice, at);
  }

  private int endOfWord(int from) {
    int end = from;
    while (end < text.length() && Character.isJavaIdentifierPart(text.charAt(end))) {
      end++;
    }
    return end;
  }

  private Token string(int start) {
    char quote = text.charAt(start);
    StringBuilder value = new StringBuilder();
    int at = start + 1;
    while (at < text.length()) {
      char c = text.charAt(at++);
      boolean more = at < text.length();
      if (c == quote && more && text.charAt(at) == quote) {
        value.append(text.charAt(at++));
      } else if (c == quote) {
        return new Token(
            Token.Category.LITERAL, text.substring(start, at), value.toString(), start);
      } else if (c == '\\' && !isSpel && more) {
        at = escape(at, value);
      } else {
        value.append(c);
      }
    }
    throw syntaxError("no closing quote for the text that starts", start);
  }

  private int escape(int at, StringBuilder value) {
    int simple = "\\'\"ntrbf".indexOf(text.charAt(at));
    if (simple >= 0) {
      value.append("\\'\"\n\t\r\b\f".charAt(simple));
      return at + 1;
    }
    if (!text.substring(at).matches("(?s)u\\p{XDigit}{4}.*")) {
      throw syntaxError("unknown escape (write a backslash as \\\\)", at - 1);
    }
    value.append((char) Integer.parseInt(text.substring(at + 1, at + 5), 16));
    return at + 5;
  }

  private Token number(int start) {
    Matcher digits = DIGITS.matcher(text).region(start, text.length());
    String written = text.substring(start, endOfWord(digits.lookingAt() ? digits.end() : start));
    try {
      return new Token(Token.Category.LITERAL, written, numberOf(written), start);
    } catch (NumberFormatException e) {
      throw syntaxError("'" + written + "' is not a number,", start);
    }
  }

  private static Number numberOf(String written) {
    String digits = written.substring(0, written.length() - 1);
    char suffix = Character.toUpperCase(written.charAt(digits.length()));
    boolean hex = written.regionMatches(true, 0, "0x", 0, 2);
    if (written.matches("0\\d+[lL]?")) {
      // A leading zero means octal in MVEL but decimal in SpEL, so it is refused.
      throw new NumberFormatException();
    } else if (suffix == 'L') {
      return Long.decode(digits);
    } else if (hex || written.matches("\\d+")) {
      long value = Long.decode(written);
      return value == (int) value ? (Number) (int) value : (Number) value;
    } else if (suffix == 'B') {
      return new BigDecimal(digits);
    } else if (suffix == 'I') {
      return new BigInteger(digits);
    }
    return suffix == 'F' ? (Number) Float.valueOf(written) : (Number) Double.valueOf(written);
  }

  private static KeyException syntaxError(String what, int at) {
    return new KeyException(what + " at character " + (at + 1));
  }
}
