package dev.lockweave.expression;

/** A word, literal or symbol, and where it stands in its expression. */
final class Token {
  enum Category {
    WORD,
    LITERAL,
    SYMBOL,
    END
  }

  final Category kind;
  final String text;
  final Object value;
  final int start;

  Token(Category kind, String text, Object value, int start) {
    this.kind = kind;
    this.text = text;
    this.value = value;
    this.start = start;
  }

  int end() {
    return start + text.length();
  }
}
