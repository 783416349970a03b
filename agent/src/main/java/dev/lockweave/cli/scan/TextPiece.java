package dev.lockweave.cli.scan;

import java.util.Collections;
import java.util.List;

/** Literal text, a template's expression, or the expression of a list that a loop goes through. */
final class TextPiece {
  final String text;
  final boolean isLiteral;
  final boolean isLoopElement;

  private TextPiece(String text, boolean isLiteral, boolean isLoopElement) {
    this.text = text;
    this.isLiteral = isLiteral;
    this.isLoopElement = isLoopElement;
  }

  static List<TextPiece> literal(String text) {
    return Collections.singletonList(new TextPiece(text, true, false));
  }

  static List<TextPiece> expression(String text) {
    return Collections.singletonList(new TextPiece(text, false, false));
  }

  static List<TextPiece> loopElement(String list) {
    return Collections.singletonList(new TextPiece(list, false, true));
  }
}
