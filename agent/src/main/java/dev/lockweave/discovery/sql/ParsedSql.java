package dev.lockweave.discovery.sql;

import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What all the statements with one {@link SqlTemplate} do. */
public final class ParsedSql {
  private static final int MAX_SHOWN_LENGTH = 200;
  private static final Pattern LONG_SELECT_LIST =
      Pattern.compile("(?i)^(select) [^()]{80,}? (from)\\b");

  /** The template, shortened for a person to read. It holds no values. */
  public final String text;

  public final boolean isUnderstood;
  public final List<TableAccess> accesses;

  /** Whether it is a SELECT that keeps other transactions from writing its rows. */
  public final boolean locksRows;

  public final boolean takesAdvisoryLock;
  public final boolean setsSerializable;

  ParsedSql(String template, @Nullable List<TableAccess> accesses) {
    this.text = shorten(template);
    this.isUnderstood = accesses != null;
    this.accesses = accesses == null ? Collections.emptyList() : accesses;
    this.locksRows = SqlParser.ROW_LOCK.matcher(template).find();
    this.takesAdvisoryLock = SqlParser.ADVISORY_LOCK.matcher(template).find();
    this.setsSerializable = SqlParser.SERIALIZABLE.matcher(template).find();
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
