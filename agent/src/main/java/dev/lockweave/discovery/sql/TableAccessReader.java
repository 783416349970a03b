package dev.lockweave.discovery.sql;

import static dev.lockweave.discovery.sql.QueryBlock.name;

import dev.lockweave.discovery.sql.TableAccess.Verb;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import net.sf.jsqlparser.expression.ExpressionVisitorAdapter;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.operators.relational.ExistsExpression;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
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

/** Walks the statements in JSqlParser's syntax tree, and finds their {@link TableAccess}es. */
final class TableAccessReader {
  /** The first rows of an INSERT show all that the rest would, and there may be thousands. */
  private static final int MAX_INSERTED_ROWS = 8;

  private final List<TableAccess> found;
  private final QueryBlock block = new QueryBlock();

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
      block.forEachColumn(
          select.getOrderByElements().get(0).getExpression(),
          (table, column) -> table.descendingColumn = column);
    }
    block.readWhere(select.getWhere());
  }

  private void readUpdate(Update update) {
    TableAccess table = addTable(Verb.UPDATE, update.getTable());
    for (UpdateSet set : update.getUpdateSets()) {
      for (int i = 0; i < Math.min(set.getColumns().size(), set.getValues().size()); i++) {
        block.assign(table, name(set.getColumn(i).getColumnName()), set.getValue(i));
      }
    }
    block.readWhere(update.getWhere());
  }

  private void readInsert(Insert insert) {
    for (UpdateSet set : orEmpty(insert.getSetUpdateSets())) {
      TableAccess table = found.isEmpty() ? addInsert(insert) : found.get(0);
      block.assign(table, name(set.getColumn(0).getColumnName()), set.getValue(0));
    }
    // An INSERT ... SELECT does its own reading, in the same statement.
    if (insert.getSelect() instanceof Values) {
      ExpressionList<?> values = insert.getValues().getExpressions();
      if (values.get(0) instanceof ExpressionList) {
        values.stream()
            .limit(MAX_INSERTED_ROWS)
            .forEach(row -> readInsertedRow(insert, (ExpressionList<?>) row));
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
      block.assign(table, column, row.get(i));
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
    block.add(table.getAlias() == null ? access.table : name(table.getAlias().getName()), access);
    found.add(access);
    return access;
  }

  private static <T> List<T> orEmpty(@Nullable List<T> list) {
    return list == null ? Collections.emptyList() : list;
  }

  private final class SelectListVisitor extends ExpressionVisitorAdapter {
    @Override
    public void visit(Column column) {
      block.forEachColumn(column, (table, name) -> table.selectedColumns.add(name));
    }

    @Override
    public void visit(AllColumns all) {
      block.tables().forEach(table -> table.selectsAllColumns = true);
    }

    @Override
    public void visit(AllTableColumns all) {
      block.tablesNamed(all.getTable()).forEach(table -> table.selectsAllColumns = true);
    }

    @Override
    public void visit(Function function) {
      String name = name(function.getName());
      if (name.equals("count") || name.equals("sum")) {
        block.tables().forEach(table -> table.summarizesRows = true);
      } else if (name.equals("max")) {
        block.forEachColumn(function.getParameters(), (table, column) -> table.maxColumn = column);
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
