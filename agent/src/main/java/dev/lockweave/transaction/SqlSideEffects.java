package dev.lockweave.transaction;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * What the whole text of a query shows of writes that its first words do not. Reading it all takes
 * longer than {@link SqlKind} does, so it is done only inside a locked body.
 */
final class SqlSideEffects {
  /** Keywords, types and the standard's functions, which are followed by a bracket too. */
  private static final Set<String> HARMLESS =
      words(
          "select from join on using where and or not in exists any all some as by having over"
              + " partition filter group union intersect except distinct values row when then else"
              + " case between like limit offset top with lateral materialized array index key"
              + " char varchar decimal numeric timestamp cast extract count sum min max avg"
              + " coalesce nullif lower upper trim substring concat length abs round mod now"
              + " row_number rank");

  private static final Set<String> BEFORE_TABLE = words("from join straight_join table only oj");
  private static final Set<String> CHANGES_ROWS = words("insert update delete merge");

  /** The functions that the text calls, in lower case and without their schema. */
  final List<String> functions = new ArrayList<>(0);

  /** The names that may be those of tables or views, spelt like the functions. */
  final Set<String> tables = new LinkedHashSet<>();

  boolean locksRows;

  /** Whether it holds a statement that changes rows, such as one behind a semicolon. */
  boolean containsWrite;

  // The state of the reading.
  private boolean afterFrom;
  private boolean expectsTable;

  private SqlSideEffects() {}

  boolean isEmpty() {
    return !containsWrite && functions.isEmpty() && tables.isEmpty();
  }

  static SqlSideEffects of(String sql) {
    SqlSideEffects found = new SqlSideEffects();
    // Databases disagree on where such a string ends, so strings are then searched as well.
    boolean skipsStrings = !sql.contains("\\'");
    String previous = "";
    int at = 0;
    while (at < sql.length()) {
      char c = sql.charAt(at);
      int end = at + 1;
      if (c == '\'' && skipsStrings) {
        end = after(sql, "'", end);
      } else if (sql.startsWith("--", at)) {
        end = after(sql, "\n", end);
      } else if (sql.startsWith("/*", at)) {
        end = after(sql, "*/", end + 1);
      } else if (isQuote(c) && skipsStrings) {
        end = after(sql, String.valueOf(c), end);
        String name = sql.substring(at + 1, Math.max(at + 1, end - 1)).toLowerCase(Locale.ROOT);
        char next = nextSymbol(sql, end);
        if (next == '(') {
          found.functions.add(name);
        }
        found.addIfTable(name, next);
      } else if (c == ',') {
        found.expectsTable = found.afterFrom;
      } else if (Character.isJavaIdentifierPart(c)) {
        while (end < sql.length() && Character.isJavaIdentifierPart(sql.charAt(end))) {
          end++;
        }
        String word = sql.substring(at, end).toLowerCase(Locale.ROOT);
        boolean isQualified = at > 0 && sql.charAt(at - 1) == '.';
        found.add(word, previous, isQualified, nextSymbol(sql, end));
        previous = word;
      }
      at = end;
    }
    return found;
  }

  private void add(String word, String previous, boolean isQualified, char next) {
    if (!isQualified && BEFORE_TABLE.contains(word)) {
      afterFrom = true;
      expectsTable = true;
    } else if (!isQualified && word.equals("select")) {
      expectsTable = false;
    } else {
      addIfTable(word, next);
    }
    if (next == '(') {
      if (isQualified || !HARMLESS.contains(word)) {
        functions.add(word);
      }
    } else if (!isQualified && isRowLock(previous, word)) {
      locksRows = true;
    } else if (!isQualified && CHANGES_ROWS.contains(word)) {
      containsWrite = true;
    }
  }

  /** As in FOR UPDATE, FOR NO KEY UPDATE, FOR SHARE and LOCK IN SHARE MODE. */
  private static boolean isRowLock(String previous, String word) {
    return (word.equals("update") || word.equals("share"))
        && (previous.equals("for") || previous.equals("key") || previous.equals("in"));
  }

  /** A name before a dot is a schema's, and the table is still to come. */
  private void addIfTable(String name, char next) {
    if (expectsTable && next != '.') {
      expectsTable = false;
      if (next != '(') {
        tables.add(name);
      }
    }
  }

  private static int after(String sql, String terminator, int from) {
    int found = sql.indexOf(terminator, from);
    return found < 0 ? sql.length() : found + terminator.length();
  }

  private static char nextSymbol(String sql, int from) {
    int at = from;
    while (at < sql.length() && (sql.charAt(at) <= ' ' || isQuote(sql.charAt(at)))) {
      at++;
    }
    return at < sql.length() ? sql.charAt(at) : ' ';
  }

  private static boolean isQuote(char c) {
    return c == '"' || c == '`';
  }

  private static Set<String> words(String list) {
    return new HashSet<>(Arrays.asList(list.split(" ")));
  }
}
