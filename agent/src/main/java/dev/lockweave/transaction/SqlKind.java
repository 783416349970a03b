package dev.lockweave.transaction;

import java.util.regex.Pattern;

/**
 * What a statement does to its transaction, judged by its first words. When in doubt, it writes.
 */
enum SqlKind {
  READ,
  WRITE,
  BEGIN,
  COMMIT,
  ROLLBACK,
  /** A {@link TwoPhaseStatement}. */
  TWO_PHASE,
  /**
   * A {@link SqlScript}: several statements, of which one at least begins or ends a transaction.
   */
  SCRIPT,
  /** It touches no table, as with {@code SET}, a savepoint or a pool's test query. */
  NEUTRAL;

  /** A pool's test query is shorter than this. Longer queries are not searched, to save time. */
  private static final int SHORT_QUERY = 24;

  /** A query or a write is searched this far from its end for a statement that follows it. */
  private static final int LONGEST_ENDING = 100;

  private static final Pattern TEST_QUERY =
      Pattern.compile("(?i)select\\s+(\\d+|'\\w*')(\\s+from\\s+dual)?[\\s;]*");
  private static final Pattern FROM_TABLE = Pattern.compile("(?i)\\bfrom\\b(?!\\s+dual\\b)");
  private static final Pattern BUILT_IN_FUNCTION =
      Pattern.compile(
          "(?i)(pg_catalog\\.)?(now|version|database|schema|user|current_\\w+|getdate|sysdate"
              + "|nextval|currval|lastval|last_insert_id|scope_identity|uuid|set_config)\\s*\\(");
  private static final Pattern CHANGES_ROWS =
      Pattern.compile("(?i)\\b(insert|(?<!for\\s)update|delete|merge)\\b");
  private static final Pattern BEGINS_TRANSACTION =
      Pattern.compile(
          "(?i)(begin|start)(\\s+(work|tran|transaction|isolation|level|read|only|write|committed"
              + "|repeatable|serializable|with|consistent|snapshot|immediate),?)*[\\s;]*");
  private static final Pattern CHANGES_NO_TABLE =
      Pattern.compile(
          "(?is)(?!.*\\b(insert|update|delete|merge|exec)\\b)(set|show|savepoint)\\s[^;]*[\\s;]*");
  private static final Pattern WHOLE_TRANSACTION =
      Pattern.compile("(?i)\\w+(\\s+(work|tran|transaction))?[\\s;]*");

  static SqlKind of(String sql) {
    SqlKind kind = ofFirstWords(sql);
    return mayBeScript(sql, kind) && !SqlScript.statementsOf(sql).isEmpty() ? SCRIPT : kind;
  }

  boolean touchesTables() {
    return this == READ || this == WRITE;
  }

  boolean beginsOrEnds() {
    return !touchesTables() && this != NEUTRAL;
  }

  /** Every statement comes here, so the usual ones must be ruled out without reading them. */
  private static boolean mayBeScript(String sql, SqlKind kind) {
    int start = skipComments(sql, 0);
    char first = start < sql.length() ? Character.toLowerCase(sql.charAt(start)) : ' ';
    if (startsWith(sql, start, "begin")
        || startsWith(sql, start, "commit")
        || startsWith(sql, start, "rollback")) {
      return true;
    }
    boolean isUsual = kind == READ || first == 'i' || first == 'u' || first == 'd';
    int semicolon = sql.indexOf(';', isUsual ? sql.length() - LONGEST_ENDING : 0);
    return semicolon >= 0 && skipComments(sql, semicolon + 1) < sql.length();
  }

  /** The kind of the first statement. */
  static SqlKind ofFirstWords(String sql) {
    int start = skipComments(sql, 0);
    if (startsWith(sql, start, "select")) {
      return ofSelect(sql, start);
    }
    switch (start < sql.length() ? Character.toLowerCase(sql.charAt(start)) : ' ') {
      case 'a':
        return startsWith(sql, start, "alter session") ? NEUTRAL : WRITE;
      case 'b':
        // In PL/SQL, BEGIN opens a block of statements instead.
        return matches(BEGINS_TRANSACTION, sql, start) ? BEGIN : WRITE;
      case 'c':
        return startsWith(sql, start, "commit") ? unlessTwoPhase(sql, COMMIT) : WRITE;
      case 'e':
        if (startsWith(sql, start, "end") && matches(WHOLE_TRANSACTION, sql, start)) {
          return COMMIT;
        }
        return startsWith(sql, start, "explain") ? NEUTRAL : WRITE;
      case 'p':
      case 'x':
        return unlessTwoPhase(sql, WRITE);
      case 'r':
        if (startsWith(sql, start, "rollback")) {
          return matches(WHOLE_TRANSACTION, sql, start) ? ROLLBACK : unlessTwoPhase(sql, NEUTRAL);
        }
        return startsWith(sql, start, "release") ? NEUTRAL : WRITE;
      case 's':
        if (matches(BEGINS_TRANSACTION, sql, start)) {
          return BEGIN;
        }
        return matches(CHANGES_NO_TABLE, sql, start) ? NEUTRAL : WRITE;
      case 'u':
        return startsWith(sql, start, "use ") ? NEUTRAL : WRITE;
      case 'v':
        return NEUTRAL;
      case 'w':
        return CHANGES_ROWS.matcher(sql).find() ? WRITE : READ;
      default:
        return WRITE;
    }
  }

  private static SqlKind unlessTwoPhase(String sql, SqlKind otherwise) {
    return TwoPhaseStatement.parse(sql) != null ? TWO_PHASE : otherwise;
  }

  /** Whether this is a single statement that changes rows, which cannot commit by itself. */
  static boolean onlyChangesRows(String sql) {
    return sql.indexOf(';') < 0
        && CHANGES_ROWS.matcher(sql).region(skipComments(sql, 0), sql.length()).lookingAt();
  }

  private static SqlKind ofSelect(String sql, int start) {
    int firstItem = skipComments(sql, start + "select".length());
    int end = firstItem;
    while (end < sql.length() && isNamePart(sql.charAt(end))) {
      end++;
    }
    char next = end < sql.length() ? sql.charAt(end) : ' ';
    if (next == '(' && end > firstItem && !FROM_TABLE.matcher(sql).find(end)) {
      // This is how PostgreSQL calls a stored function, which may write.
      boolean builtIn = BUILT_IN_FUNCTION.matcher(sql).region(firstItem, end + 1).matches();
      return builtIn ? NEUTRAL : WRITE;
    }
    boolean testQuery = sql.length() - start < SHORT_QUERY && matches(TEST_QUERY, sql, start);
    return next == '@' || testQuery ? NEUTRAL : READ;
  }

  /** Skips white space and opening brackets too. */
  static int skipComments(String sql, int from) {
    int at = from;
    while (at < sql.length()) {
      char c = sql.charAt(at);
      if (c <= ' ' || c == '(') {
        at++;
      } else if ((c == '/' && sql.startsWith("/*", at)) || (c == '-' && sql.startsWith("--", at))) {
        String terminator = c == '/' ? "*/" : "\n";
        int end = sql.indexOf(terminator, at + 2);
        at = end < 0 ? sql.length() : end + terminator.length();
      } else {
        break;
      }
    }
    return at;
  }

  private static boolean isNamePart(char c) {
    return c == '.' || c == '_' || c == '"' || Character.isLetterOrDigit(c);
  }

  private static boolean startsWith(String sql, int start, String lowerCase) {
    if (sql.length() - start < lowerCase.length()) {
      return false;
    }
    for (int i = 0; i < lowerCase.length(); i++) {
      // Setting this bit makes an ASCII letter lower case, and leaves a space as it is.
      if ((sql.charAt(start + i) | 0x20) != lowerCase.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  private static boolean matches(Pattern pattern, String sql, int start) {
    return pattern.matcher(sql).region(start, sql.length()).matches();
  }
}
