package dev.lockweave.expression;

import dev.lockweave.key.KeyException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Parses the checked subset of MVEL, and its SpEL spellings. MVEL's own compiler gives no syntax
 * tree in which paths and concatenations could be checked.
 */
final class Parser {
  private static final int MAX_DEPTH = 50;
  private static final List<String> CASTS = Arrays.asList("int", "long", "double");

  private final Tokenizer tokens;
  private final ExpressionDialect dialect;
  private int depth;

  /** Whether a name in SpEL is now a property of a projection's element, not of the root object. */
  private boolean inProjection;

  private Parser(String text, ExpressionDialect dialect) {
    this.tokens = new Tokenizer(text, dialect);
    this.dialect = dialect;
  }

  static SyntaxNode parse(String text, ExpressionDialect dialect) {
    Parser parser = new Parser(text, dialect);
    SyntaxNode node = parser.expression();
    if (parser.tokens.peek().kind != Token.Category.END) {
      throw parser.tokens.unexpected("an operator");
    }
    return node;
  }

  private SyntaxNode expression() {
    if (++depth > MAX_DEPTH) {
      throw new KeyException("it is nested more than " + MAX_DEPTH + " deep");
    }
    Token first = tokens.peek();
    SyntaxNode node = binary(0);
    if (tokens.accept("?:")) {
      SyntaxNode otherwise = expression();
      node = new BinaryNode(tokens.textSince(first), Operator.ELVIS, node, otherwise);
    } else if (tokens.accept("?")) {
      SyntaxNode then = expression();
      tokens.expect(":");
      SyntaxNode otherwise = expression();
      node = new ConditionalNode(tokens.textSince(first), node, then, otherwise);
    }
    depth--;
    return node;
  }

  private SyntaxNode binary(int minPrecedence) {
    Token first = tokens.peek();
    SyntaxNode left = unary();
    while (true) {
      Operator operator = Operator.forSymbol(keyword(tokens.peek()));
      if (operator == null || operator.precedence < minPrecedence) {
        return left;
      }
      Token symbol = tokens.take();
      if (!operator.sameInSpel) {
        refuseInSpel("'" + symbol.text + "'");
      }
      SyntaxNode right = binary(operator.precedence + 1);
      boolean isSpelsOr = operator == Operator.FIRST_PRESENT && dialect == ExpressionDialect.SPEL;
      left =
          new BinaryNode(tokens.textSince(first), isSpelsOr ? Operator.OR : operator, left, right);
    }
  }

  private SyntaxNode unary() {
    Token first = tokens.peek();
    UnaryNode.Prefix kind = prefix();
    if (kind == null) {
      return suffixes(first, primary());
    }
    SyntaxNode operand = unary();
    return new UnaryNode(tokens.textSince(first), kind, operand);
  }

  private UnaryNode.@Nullable Prefix prefix() {
    Token following = tokens.peek(1);
    boolean operandFollows =
        following.kind == Token.Category.WORD
            || following.text.equals("#")
            || following.text.equals("(");
    String symbol = keyword(tokens.peek());
    if (symbol.equals("!") || (operandFollows && symbol.equals("not"))) {
      tokens.take();
      return UnaryNode.Prefix.NOT;
    } else if (tokens.accept("-")) {
      return UnaryNode.Prefix.NEGATE;
    } else if (tokens.accept("~")) {
      refuseInSpel("'~'");
      return UnaryNode.Prefix.INVERT;
    } else if (CASTS.contains(following.text)
        && tokens.peek(2).text.equals(")")
        && tokens.accept("(")) {
      refuseInSpel("a cast");
      String type = tokens.word();
      tokens.expect(")");
      return UnaryNode.Prefix.valueOf(type.toUpperCase(Locale.ROOT));
    }
    return null;
  }

  private SyntaxNode primary() {
    Token first = tokens.peek();
    if (first.kind == Token.Category.LITERAL) {
      return new LiteralNode(first.text, tokens.take().value);
    } else if (first.kind == Token.Category.WORD) {
      return named(tokens.take());
    } else if (tokens.accept("#")) {
      String name = tokens.word();
      if (name.equals("root") || (name.equals("this") && !inProjection)) {
        refuseInSpel("'#" + name + "'");
      }
      return new NameNode(tokens.textSince(first), name, true);
    } else if (tokens.accept("(")) {
      return parenthesised(first);
    } else if (tokens.accept("[") || tokens.accept("{")) {
      refuseInSpel("an inline list");
      List<SyntaxNode> items = list(first.text.equals("[") ? "]" : "}");
      return new ListNode(tokens.textSince(first), items);
    }
    throw tokens.unexpected("a value");
  }

  private SyntaxNode named(Token word) {
    String name = word.text;
    if (keyword(word).equals("null")) {
      return new LiteralNode(name, null);
    } else if (keyword(word).equals("true") || keyword(word).equals("false")) {
      return new LiteralNode(name, Boolean.valueOf(name));
    } else if (name.equals("new") || (name.equals("T") && tokens.accept("("))) {
      ClassNameNode type = typeName();
      if (name.equals("T")) {
        tokens.expect(")");
        return type;
      }
      tokens.expect("(");
      List<SyntaxNode> arguments = list(")");
      return new MethodCallNode(
          tokens.textSince(word), type, Overloads.CONSTRUCTOR, arguments, false);
    } else if (tokens.accept("(")) {
      List<SyntaxNode> arguments = list(")");
      if (dialect != ExpressionDialect.TEMPLATE) {
        throw new KeyException(
            "'"
                + name
                + "(...)' needs an object or a class before it, as in this."
                + name
                + "(...) or com.acme.Keys."
                + name
                + "(...)");
      }
      return new TemplateFunctionNode(tokens.textSince(word), name, arguments);
    } else if (!inProjection) {
      refuseInSpel("'" + name + "', a property of the aspect's root object,");
    }
    return new NameNode(name, name, false);
  }

  private ClassNameNode typeName() {
    StringBuilder name = new StringBuilder(tokens.word());
    while (tokens.accept(".")) {
      name.append('.').append(tokens.word());
    }
    return new ClassNameNode(name.toString());
  }

  private SyntaxNode parenthesised(Token first) {
    SyntaxNode inner = expression();
    if (!tokens.accept("in")) {
      tokens.expect(")");
      return inner;
    }
    refuseInSpel("'in'");
    SyntaxNode items = expression();
    SyntaxNode filter = tokens.accept("if") ? expression() : null;
    tokens.expect(")");
    return new ProjectionNode(tokens.textSince(first), items, inner, filter, true);
  }

  private SyntaxNode suffixes(Token first, SyntaxNode start) {
    SyntaxNode node = start;
    while (true) {
      if (tokens.accept(".")) {
        node = member(first, node, false);
      } else if (tokens.accept("?.") || tokens.accept(".?")) {
        node = member(first, node, true);
      } else if (tokens.accept("[")) {
        // Spring evaluates an index against the root object, even within a projection.
        SyntaxNode index = untilClosingBracket(false);
        node = new IndexNode(tokens.textSince(first), node, index);
      } else if (tokens.accept(".![")) {
        SyntaxNode result = untilClosingBracket(true);
        node = new ProjectionNode(tokens.textSince(first), node, result, null, false);
      } else if (tokens.accept(".?[")) {
        SyntaxNode filter = untilClosingBracket(true);
        SyntaxNode element = new NameNode("#this", "this", true);
        node = new ProjectionNode(tokens.textSince(first), node, element, filter, false);
      } else {
        return node;
      }
    }
  }

  private SyntaxNode untilClosingBracket(boolean isProjection) {
    boolean outer = inProjection;
    inProjection = isProjection;
    SyntaxNode inner = expression();
    inProjection = outer;
    tokens.expect("]");
    return inner;
  }

  private SyntaxNode member(Token first, SyntaxNode target, boolean nullSafe) {
    String name = tokens.word();
    if (!tokens.accept("(")) {
      return new PropertyNode(tokens.textSince(first), target, name, nullSafe);
    }
    List<SyntaxNode> arguments = list(")");
    return new MethodCallNode(tokens.textSince(first), target, name, arguments, nullSafe);
  }

  private List<SyntaxNode> list(String closer) {
    List<SyntaxNode> items = new ArrayList<>();
    if (!tokens.accept(closer)) {
      do {
        items.add(expression());
      } while (tokens.accept(","));
      tokens.expect(closer);
    }
    return items;
  }

  /** SpEL's keywords may be written in any case. */
  private String keyword(Token token) {
    return dialect == ExpressionDialect.SPEL ? token.text.toLowerCase(Locale.ROOT) : token.text;
  }

  private void refuseInSpel(String what) {
    if (dialect == ExpressionDialect.SPEL) {
      throw new KeyException(what + " cannot be evaluated exactly as Spring would");
    }
  }
}
