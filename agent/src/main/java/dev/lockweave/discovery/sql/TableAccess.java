package dev.lockweave.discovery.sql;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one statement does with one table. Names are in lower case and without quotes. A slot is the
 * position of a {@code ?} in the statement's {@link SqlTemplate}, counted from 0.
 */
public final class TableAccess {
  public enum Verb {
    SELECT,
    UPDATE,
    INSERT
  }

  /** A read that names no more columns than this was written for the sake of those columns. */
  private static final int FEW_COLUMNS = 3;

  public final Verb verb;
  public final String table;

  /** The slots that the WHERE clause requires each column to equal, by {@code =} or {@code IN}. */
  public final Map<String, List<Integer>> equalities = new LinkedHashMap<>();

  /** Every column that the WHERE clause mentions. */
  public final Set<String> conditionColumns = new HashSet<>();

  /** By column. An INSERT that names no columns has their positions as names. */
  public final Map<String, ColumnAssignment> assignments = new LinkedHashMap<>();

  final Set<String> selectedColumns = new HashSet<>();
  boolean selectsAllColumns;
  boolean summarizesRows;
  boolean namesColumns = true;
  boolean handlesConflict;
  @Nullable String maxColumn;
  @Nullable String descendingColumn;

  TableAccess(Verb verb, String table) {
    this.verb = verb;
    this.table = table;
  }

  public boolean reads(String column) {
    return selectsAllColumns
        || selectedColumns.contains(column)
        || conditionColumns.contains(column);
  }

  /** Whether the read asks for this column in particular, and not as a part of a whole row. */
  public boolean singlesOut(String column) {
    return !selectsAllColumns && selectedColumns.size() <= FEW_COLUMNS && reads(column);
  }

  /**
   * Whether the result is a COUNT, a SUM or an EXISTS, which has a row even if the table has none.
   */
  public boolean summarizesRows() {
    return summarizesRows;
  }

  public boolean namesColumns() {
    return namesColumns;
  }

  /** Whether an INSERT deals by itself with a row that is already there. */
  public boolean handlesConflict() {
    return handlesConflict;
  }

  /** The column whose MAX is selected. */
  public @Nullable String maxColumn() {
    return maxColumn;
  }

  /** The column whose highest value comes first in the result. */
  public @Nullable String descendingColumn() {
    return descendingColumn;
  }
}
