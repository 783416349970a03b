package dev.lockweave.transaction;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the statements of a text that begins or ends a transaction and does other things too. */
final class SqlScript {
  private static final Pattern STRING_OR_COMMENT =
      Pattern.compile("(?s)'[^']*+'|\"[^\"]*+\"|--[^\\n]*+|/\\*.*?\\*/|(\\$\\w*+\\$).*?\\1");

  /** Outside a statement of their own, these show procedural code, where a commit may not run. */
  private static final Pattern PROCEDURAL = Pattern.compile("(?i)\\b(begin|commit|rollback)\\b");

  /** SQL Server needs no semicolon between statements. */
  private static final Pattern FIRST_BEGIN =
      Pattern.compile(
          "(?i)\\s*((begin|begin\\s+work|(begin|start)\\s+tran(saction)?)\\s*;"
              + "|begin\\s+tran(saction)?\\s+(?=(select|insert|update|delete|merge|exec)\\b))");

  private static final Pattern MAY_END = Pattern.compile("(?i)\\b(commit|rollback)\\b|;\\s*end\\b");
  private static final Pattern AND_CHAIN =
      Pattern.compile("(?i)\\s*(commit|rollback)(\\s+work|\\s+transaction)?\\s+and\\s+chain\\s*");

  private SqlScript() {}

  /** Empty unless the text is sure to begin or end a transaction in one of several statements. */
  static List<String> statementsOf(String sql) {
    // Databases disagree on where such a string ends.
    List<String> statements = sql.contains("\\'") ? Collections.emptyList() : split(sql);
    if (statements.size() > 1 && statements.stream().anyMatch(SqlScript::beginsOrEnds)) {
      return statements;
    }
    Matcher begin = FIRST_BEGIN.matcher(sql);
    String rest = begin.lookingAt() ? sql.substring(begin.end()) : "";
    return rest.trim().isEmpty() || MAY_END.matcher(rest).find()
        ? Collections.emptyList()
        : Arrays.asList("begin", rest);
  }

  private static boolean beginsOrEnds(String statement) {
    return SqlKind.ofFirstWords(statement).beginsOrEnds();
  }

  /** Empty for procedural code. */
  private static List<String> split(String sql) {
    String code = withBlankedStrings(sql) + ';';
    List<String> statements = new ArrayList<>();
    for (int start = 0, end; (end = code.indexOf(';', start)) >= 0; start = end + 1) {
      String words = code.substring(start, end);
      String statement = sql.substring(start, end);
      Matcher chain = AND_CHAIN.matcher(words);
      if (chain.matches()) {
        Collections.addAll(statements, chain.group(1), "begin");
      } else if (PROCEDURAL.matcher(words).find()
          && SqlKind.ofFirstWords(statement).touchesTables()) {
        return Collections.emptyList();
      } else if (!words.trim().isEmpty()) {
        statements.add(statement);
      }
    }
    return Collections.unmodifiableList(statements);
  }

  private static String withBlankedStrings(String sql) {
    char[] code = sql.toCharArray();
    for (Matcher found = STRING_OR_COMMENT.matcher(sql); found.find(); ) {
      Arrays.fill(code, found.start(), found.end(), ' ');
    }
    return new String(code);
  }
}
