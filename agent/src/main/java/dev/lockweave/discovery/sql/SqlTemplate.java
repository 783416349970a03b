package dev.lockweave.discovery.sql;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A statement with a {@code ?} in place of each literal, and without its comments.
 *
 * <p>This comes before parsing for two reasons. Statements that differ only in their values are
 * parsed once, and a statement that cannot be parsed can still be shown without its values.
 */
public final class SqlTemplate {
  /** A double-quoted word is text in MySQL and a name elsewhere. After these, it counts as text. */
  private static final Pattern BEFORE_VALUE =
      Pattern.compile("(?i)([=<>]|\\b(like|then|else|between)|\\? (and|\\|\\|)) ?$");

  private static final Pattern LITERAL_PREFIX =
      Pattern.compile("(?i)\\b([nexb]|_\\w+ ?|(date|time|timestamp) ?)$");
  private static final Pattern BEFORE_SIGN = Pattern.compile("[=<>(,] ?-$");
  private static final Pattern BEFORE_TYPE_SIZE =
      Pattern.compile("(?i)\\b(n?(var)?char2?|decimal|numeric|number) ?\\((\\d+, ?)?$");
  private static final Pattern BEFORE_TRUTH_TEST = Pattern.compile("(?i)\\bis (not )?$");
  private static final Pattern DOLLAR_QUOTE = Pattern.compile("\\$([A-Za-z_]\\w*)?\\$");
  private static final Pattern BEFORE_TABLE =
      Pattern.compile("(?i)\\b(from|join|into|update|table) #?$");
  private static final Pattern ORACLE_QUOTE = Pattern.compile("[qQ]'");
  private static final int CONTEXT_LENGTH = 24;

  private final String sql;
  private final boolean backslashEscapes;
  private final StringBuilder text = new StringBuilder();
  private final List<@Nullable Object> values = new ArrayList<>();
  private int position;
  private int depth;
  private boolean unterminated;

  /** The depth of the parentheses outside the current list of values, or -1 if there is none. */
  private int valueListDepth = -1;

  private SqlTemplate(String sql, boolean backslashEscapes) {
    this.sql = sql;
    this.backslashEscapes = backslashEscapes;
    while (position < sql.length()) {
      readToken();
    }
  }

  public static SqlTemplate of(String sql) {
    SqlTemplate mysql = new SqlTemplate(sql, true);
    return mysql.unterminated ? new SqlTemplate(sql, false) : mysql;
  }

  public String text() {
    return text.toString().trim();
  }

  /** For each {@code ?} in order: the literal that stood there, or null for a bound parameter. */
  public List<@Nullable Object> values() {
    return values;
  }

  /** Whether databases disagree on where a literal ends, so that the text may hold part of one. */
  public boolean hasAmbiguousQuotes() {
    return unterminated
        || sql.contains("\\'")
        || sql.contains("\\\"")
        || ORACLE_QUOTE.matcher(sql).find();
  }

  private void readToken() {
    char c = sql.charAt(position);
    if (Character.isWhitespace(c)) {
      position++;
      appendSpace();
    } else if (sql.startsWith("--", position)
        || sql.startsWith("//", position)
        || isHashComment()) {
      skipPast("\n", position);
      appendSpace();
    } else if (sql.startsWith("/*", position)) {
      skipBlockComment();
      appendSpace();
    } else if (c == '\'') {
      removeSuffix(LITERAL_PREFIX);
      appendValue(readQuoted(c));
    } else if (c == '"' || c == '`') {
      readQuotedNameOrText(c);
    } else if (c >= '0' && c <= '9') {
      readNumber();
    } else if (c == '$' && readDollarQuoted()) {
      return;
    } else if (Character.isJavaIdentifierStart(c)) {
      readWord();
    } else {
      readSymbol(c);
    }
  }

  /** Outside MySQL, # can end a name, begin a temporary table's, or be a part of an operator. */
  private boolean isHashComment() {
    return sql.charAt(position) == '#'
        && !sql.startsWith("#>", position)
        && !(position > 0 && Character.isJavaIdentifierPart(sql.charAt(position - 1)))
        && (sql.startsWith("# ", position) || !endsWith(BEFORE_TABLE));
  }

  /** Comments nest in some databases and not in others, so this takes the longer reading. */
  private void skipBlockComment() {
    int start = position + 2;
    skipPast("*/", start);
    if (sql.substring(start, Math.max(start, position - 1)).contains("/*")) {
      position = Math.max(position, sql.lastIndexOf("*/") + 2);
    }
  }

  private void readSymbol(char c) {
    position++;
    if (c == '?') {
      appendValue(null);
      return;
    }
    text.append(c);
    if (c == '(') {
      depth++;
    } else if (c == ')') {
      depth--;
    }
  }

  private void readWord() {
    String word = readWhile(false);
    boolean isTruthValue = word.equalsIgnoreCase("true") || word.equalsIgnoreCase("false");
    if (isTruthValue && !endsWith(BEFORE_TRUTH_TEST)) {
      appendValue(Boolean.valueOf(word));
      return;
    }
    if (word.equalsIgnoreCase("values") || word.equalsIgnoreCase("in")) {
      valueListDepth = depth;
    } else if (depth <= valueListDepth || word.equalsIgnoreCase("select")) {
      valueListDepth = -1;
    }
    text.append(word);
  }

  private void readNumber() {
    String digits = readWhile(true);
    if (endsWith(BEFORE_TYPE_SIZE)) {
      text.append(digits);
      return;
    }
    if (endsWith(BEFORE_SIGN)) {
      text.setLength(text.length() - 1);
      digits = "-" + digits;
    }
    try {
      appendValue(new BigDecimal(digits));
    } catch (NumberFormatException hexadecimal) {
      appendValue(digits);
    }
  }

  private String readWhile(boolean includingDots) {
    int start = position++;
    while (position < sql.length()
        && (Character.isJavaIdentifierPart(sql.charAt(position))
            || (includingDots && sql.charAt(position) == '.'))) {
      position++;
    }
    return sql.substring(start, position);
  }

  private void readQuotedNameOrText(char quote) {
    boolean valueExpected = quote == '"' && (valueListDepth >= 0 || endsWith(BEFORE_VALUE));
    String content = readQuoted(quote);
    if (valueExpected && !sql.startsWith(".", position)) {
      appendValue(content);
    } else {
      text.append(quote).append(content).append(quote);
    }
  }

  private String readQuoted(char quote) {
    StringBuilder content = new StringBuilder();
    for (position++; position < sql.length(); position++) {
      char c = sql.charAt(position);
      boolean hasNext = position + 1 < sql.length();
      if (hasNext && (c == '\\' ? backslashEscapes : c == quote && sql.charAt(position + 1) == c)) {
        content.append(sql.charAt(++position));
      } else if (c == quote) {
        position++;
        return content.toString();
      } else {
        content.append(c);
      }
    }
    unterminated = true;
    return content.toString();
  }

  private boolean readDollarQuoted() {
    Matcher tag = DOLLAR_QUOTE.matcher(sql).region(position, sql.length());
    if (!tag.lookingAt()) {
      return false;
    }
    skipPast(tag.group(), tag.end());
    appendValue(sql.substring(tag.end(), Math.max(tag.end(), position - tag.group().length())));
    return true;
  }

  private void skipPast(String end, int from) {
    int found = sql.indexOf(end, from);
    position = found < 0 ? sql.length() : found + end.length();
  }

  private void appendValue(@Nullable Object literal) {
    text.append('?');
    values.add(literal);
  }

  private void appendSpace() {
    if (text.length() > 0 && text.charAt(text.length() - 1) != ' ') {
      text.append(' ');
    }
  }

  private boolean endsWith(Pattern suffix) {
    return lastCharacters(suffix).find();
  }

  private void removeSuffix(Pattern suffix) {
    Matcher found = lastCharacters(suffix);
    if (found.find()) {
      text.setLength(found.start());
    }
  }

  private Matcher lastCharacters(Pattern pattern) {
    return pattern
        .matcher(text)
        .region(Math.max(0, text.length() - CONTEXT_LENGTH), text.length())
        .useTransparentBounds(true);
  }
}
