package dev.lockweave.expression;

/** A word, literal or symbol, and where it stands in its expression. */
final class Token {
  enum Kind {
    WORD,
    LITERAL,
    SYMBOL,
    END
  }

  final Kind kind;
  final String text;
  final Object value;
  final int start;

  Token(Kind kind, String text, Object value, int start) {
    this.kind = kind;
    this.text = text;
    this.value = value;
    this.start = start;
  }

  int end() {
    return start + text.length();
  }
}
