package dev.lockweave.discovery.sql;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What all the statements with one {@link SqlTemplate} do. */
public final class ParsedSql {
  private static final int MAX_SHOWN_LENGTH = 200;
  private static final Pattern LONG_SELECT_LIST =
      Pattern.compile("(?i)^(select) [^()]{80,}? (from)\\b");

  private static final Pattern DOUBLE_QUOTED = Pattern.compile("\"[^\"]*\"");

  /** The template keeps the size of a type, but MySQL's {@code char(65)} is text. */
  private static final Pattern TYPE_SIZE = Pattern.compile("\\(\\d+(, ?\\d+)*");

  /** The template, shortened for a person to read. It holds no values. */
  public final String text;

  public final boolean isUnderstood;
  public final List<TableAccess> accesses;

  /** Whether it is a SELECT that keeps other transactions from writing its rows. */
  public final boolean locksRows;

  public final boolean takesAdvisoryLock;
  public final boolean setsSerializable;

  ParsedSql(String template, @Nullable List<TableAccess> accesses) {
    this.isUnderstood = accesses != null;
    this.accesses = accesses == null ? Collections.emptyList() : accesses;
    this.text = shorten(hidePossibleValues(template, this.accesses));
    this.locksRows = SqlParser.ROW_LOCK.matcher(template).find();
    this.takesAdvisoryLock = SqlParser.ADVISORY_LOCK.matcher(template).find();
    this.setsSerializable = SqlParser.SERIALIZABLE.matcher(template).find();
  }

  /**
   * A double-quoted word is text in MySQL, so it is shown only where it must be a name: if it is
   * assigned or compared with a value, or if the statement quotes a table's name in that way.
   */
  private static String hidePossibleValues(String template, List<TableAccess> accesses) {
    String sql = TYPE_SIZE.matcher(template).replaceAll("(?");
    Set<String> columns = new HashSet<>();
    for (TableAccess access : accesses) {
      String quotedTable =
          "(?i)(\\b(from|join|into|update) |\\.)\"" + Pattern.quote(access.table) + "\"";
      if (Pattern.compile(quotedTable).matcher(sql).find()) {
        return sql;
      }
      columns.addAll(access.assignments.keySet());
      columns.addAll(access.equalities.keySet());
    }
    StringBuffer shown = new StringBuffer();
    Matcher quoted = DOUBLE_QUOTED.matcher(sql);
    while (quoted.find()) {
      quoted.appendReplacement(
          shown, columns.contains(QueryBlock.name(quoted.group())) ? "$0" : "?");
    }
    return quoted.appendTail(shown).toString();
  }

  /** Leaves out lists of columns, and keeps the table and the WHERE clause. */
  private static String shorten(String template) {
    String sql = LONG_SELECT_LIST.matcher(template).replaceFirst("$1 ... $2");
    int half = MAX_SHOWN_LENGTH / 2;
    return sql.length() <= MAX_SHOWN_LENGTH
        ? sql
        : sql.substring(0, half) + " ... " + sql.substring(sql.length() - half);
  }
}
