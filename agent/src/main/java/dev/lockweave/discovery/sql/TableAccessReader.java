package dev.lockweave.discovery.sql;

import dev.lockweave.discovery.sql.TableAccess.Verb;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExpressionVisitorAdapter;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.JdbcParameter;
import net.sf.jsqlparser.expression.Parenthesis;
import net.sf.jsqlparser.expression.operators.arithmetic.Subtraction;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.expression.operators.relational.ExistsExpression;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.UnsupportedStatement;
import net.sf.jsqlparser.statement.insert.Insert;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.Values;
import net.sf.jsqlparser.statement.update.Update;
import net.sf.jsqlparser.statement.update.UpdateSet;
import org.jspecify.annotations.Nullable;

/** Turns one query block of JSqlParser's syntax tree into {@link TableAccess}es. */
final class TableAccessReader {
  private final List<TableAccess> found;

  /** The block's own tables, by alias or else by name. */
  private final Map<String, TableAccess> tables = new LinkedHashMap<>();

  private TableAccessReader(List<TableAccess> found) {
    this.found = found;
  }

  /** Returns null if a statement is not understood. Some drivers take several in one text. */
  static @Nullable List<TableAccess> read(List<Statement> statements) {
    List<TableAccess> found = new ArrayList<>();
    for (Statement statement : statements) {
      if (statement == null || statement instanceof UnsupportedStatement) {
        return null;
      }
      found.addAll(read(statement));
    }
    return statements.isEmpty() ? null : found;
  }

  private static List<TableAccess> read(Statement statement) {
    List<TableAccess> found = new ArrayList<>();
    TableAccessReader reader = new TableAccessReader(found);
    if (statement instanceof Select) {
      reader.readSubquery((Select) statement, false);
    } else if (statement instanceof Update) {
      reader.readUpdate((Update) statement);
    } else if (statement instanceof Insert) {
      reader.readInsert((Insert) statement);
    }
    return found;
  }

  private void readSubquery(Select select, boolean summarized) {
    if (select instanceof ParenthesedSelect) {
      readSubquery(((ParenthesedSelect) select).getSelect(), summarized);
    } else if (select instanceof SetOperationList) {
      ((SetOperationList) select).getSelects().forEach(part -> readSubquery(part, summarized));
    } else if (select instanceof PlainSelect) {
      new TableAccessReader(found).readSelect((PlainSelect) select, summarized);
    }
  }

  private void readSelect(PlainSelect select, boolean summarized) {
    List<FromItem> sources = new ArrayList<>(Collections.singleton(select.getFromItem()));
    for (Join join : orEmpty(select.getJoins())) {
      sources.add(join.getFromItem());
    }
    for (FromItem source : sources) {
      if (source instanceof Table) {
        addTable(Verb.SELECT, (Table) source).summarizesRows = summarized;
      } else if (source instanceof Select) {
        readSubquery((Select) source, summarized);
      }
    }
    for (SelectItem<?> item : select.getSelectItems()) {
      item.getExpression().accept(new SelectListVisitor());
    }
    if (select.getOrderByElements() != null && !select.getOrderByElements().get(0).isAsc()) {
      forEachColumn(
          select.getOrderByElements().get(0).getExpression(),
          (table, column) -> table.descendingColumn = column);
    }
    readWhere(select.getWhere());
  }

  private void readUpdate(Update update) {
    TableAccess table = addTable(Verb.UPDATE, update.getTable());
    for (UpdateSet set : update.getUpdateSets()) {
      for (int i = 0; i < Math.min(set.getColumns().size(), set.getValues().size()); i++) {
        assign(table, name(set.getColumn(i).getColumnName()), set.getValue(i));
      }
    }
    readWhere(update.getWhere());
  }

  private void readInsert(Insert insert) {
    for (UpdateSet set : orEmpty(insert.getSetUpdateSets())) {
      TableAccess table = found.isEmpty() ? addInsert(insert) : found.get(0);
      assign(table, name(set.getColumn(0).getColumnName()), set.getValue(0));
    }
    // An INSERT ... SELECT does its own reading, in the same statement.
    if (insert.getSelect() instanceof Values) {
      ExpressionList<?> values = insert.getValues().getExpressions();
      if (values.get(0) instanceof ExpressionList) {
        values.forEach(row -> readInsertedRow(insert, (ExpressionList<?>) row));
      } else {
        readInsertedRow(insert, values);
      }
    }
  }

  private void readInsertedRow(Insert insert, ExpressionList<?> row) {
    TableAccess table = addInsert(insert);
    List<Column> columns = orEmpty(insert.getColumns());
    table.namesColumns = !columns.isEmpty();
    for (int i = 0; i < row.size(); i++) {
      String column = i < columns.size() ? name(columns.get(i).getColumnName()) : "#" + i;
      assign(table, column, row.get(i));
    }
  }

  private TableAccess addInsert(Insert insert) {
    TableAccess table = addTable(Verb.INSERT, insert.getTable());
    table.handlesConflict =
        insert.isModifierIgnore()
            || insert.getConflictAction() != null
            || !orEmpty(insert.getDuplicateUpdateSets()).isEmpty();
    return table;
  }

  private TableAccess addTable(Verb verb, Table table) {
    TableAccess access = new TableAccess(verb, name(table.getName()));
    tables.put(table.getAlias() == null ? access.table : name(table.getAlias().getName()), access);
    found.add(access);
    return access;
  }

  private void assign(TableAccess table, String column, Expression value) {
    Set<String> used = new HashSet<>();
    forEachColumn(value, (owner, name) -> used.add(name));
    List<Integer> slots = slotsIn(value);
    int slot = slots.isEmpty() ? ColumnAssignment.NO_SLOT : slots.get(slots.size() - 1);
    table.assignments.put(
        column,
        new ColumnAssignment(slot, used.contains(column), unwrap(value) instanceof Subtraction));
  }

  private void readWhere(@Nullable Expression where) {
    if (where != null) {
      forEachColumn(where, (table, column) -> table.conditionColumns.add(column));
      readEqualities(where);
    }
  }

  /** Only a condition that every row must meet says which rows these are, so OR is not entered. */
  private void readEqualities(Expression expression) {
    Expression condition = unwrap(expression);
    if (condition instanceof AndExpression) {
      readEqualities(((AndExpression) condition).getLeftExpression());
      readEqualities(((AndExpression) condition).getRightExpression());
    } else if (condition instanceof EqualsTo) {
      EqualsTo equality = (EqualsTo) condition;
      addEquality(equality.getLeftExpression(), equality.getRightExpression());
      addEquality(equality.getRightExpression(), equality.getLeftExpression());
    } else if (condition instanceof InExpression && !((InExpression) condition).isNot()) {
      Expression list = ((InExpression) condition).getRightExpression();
      // JSqlParser 4.9 takes the conditions that follow the list for a part of it.
      while (list instanceof AndExpression) {
        readEqualities(((AndExpression) list).getRightExpression());
        list = ((AndExpression) list).getLeftExpression();
      }
      addEquality(((InExpression) condition).getLeftExpression(), list);
    }
  }

  private void addEquality(Expression left, Expression right) {
    Expression column = unwrap(left);
    List<Integer> slots = slotsIn(right);
    Expression value = unwrap(right);
    if (column instanceof Column
        && (value instanceof JdbcParameter || value instanceof ExpressionList)
        && !slots.isEmpty()) {
      forEachColumn(column, (table, name) -> table.equalities.put(name, slots));
    }
  }

  /** Looks through parentheses, casts and changes of letter case. */
  private static Expression unwrap(Expression expression) {
    if (expression instanceof Parenthesis) {
      return unwrap(((Parenthesis) expression).getExpression());
    }
    if (expression instanceof CastExpression) {
      return unwrap(((CastExpression) expression).getLeftExpression());
    }
    if (expression instanceof Function
        && ((Function) expression).getName().matches("(?i)lower|upper|trim")) {
      return unwrap(((Function) expression).getParameters().get(0));
    }
    return expression;
  }

  private static List<Integer> slotsIn(Expression expression) {
    List<Integer> slots = new ArrayList<>();
    expression.accept(
        new ExpressionVisitorAdapter() {
          @Override
          public void visit(JdbcParameter parameter) {
            slots.add(parameter.getIndex() - 1);
          }
        });
    return slots;
  }

  private void forEachColumn(Expression expression, BiConsumer<TableAccess, String> action) {
    expression.accept(
        new ExpressionVisitorAdapter() {
          @Override
          public void visit(Column column) {
            for (TableAccess table : tablesNamed(column.getTable())) {
              action.accept(table, name(column.getColumnName()));
            }
          }
        });
  }

  /**
   * Without the schema, a column with no table before it could belong to any table of the block.
   */
  private Collection<TableAccess> tablesNamed(@Nullable Table qualifier) {
    if (qualifier == null || qualifier.getName() == null) {
      return tables.values();
    }
    TableAccess table = tables.get(name(qualifier.getName()));
    return table == null ? Collections.emptyList() : Collections.singleton(table);
  }

  private static String name(String quoted) {
    return quoted.replaceAll("[\"`\\[\\]]", "").toLowerCase(Locale.ROOT);
  }

  private static <T> List<T> orEmpty(@Nullable List<T> list) {
    return list == null ? Collections.emptyList() : list;
  }

  private final class SelectListVisitor extends ExpressionVisitorAdapter {
    @Override
    public void visit(Column column) {
      forEachColumn(column, (table, name) -> table.selectedColumns.add(name));
    }

    @Override
    public void visit(AllColumns all) {
      tables.values().forEach(table -> table.selectsAllColumns = true);
    }

    @Override
    public void visit(AllTableColumns all) {
      tablesNamed(all.getTable()).forEach(table -> table.selectsAllColumns = true);
    }

    @Override
    public void visit(Function function) {
      String name = name(function.getName());
      if (name.equals("count") || name.equals("sum")) {
        tables.values().forEach(table -> table.summarizesRows = true);
      } else if (name.equals("max")) {
        forEachColumn(function.getParameters(), (table, column) -> table.maxColumn = column);
      }
      if (!name.equals("count")) {
        super.visit(function);
      }
    }

    @Override
    public void visit(ExistsExpression exists) {
      if (exists.getRightExpression() instanceof Select) {
        readSubquery((Select) exists.getRightExpression(), true);
      }
    }

    @Override
    public void visit(Select subquery) {
      readSubquery(subquery, false);
    }
  }
}
