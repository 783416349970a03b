package dev.lockweave.discovery.sql;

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
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import org.jspecify.annotations.Nullable;

/** The tables of one SELECT, UPDATE or INSERT, and what its expressions say about their columns. */
final class QueryBlock {
  /** By alias or else by name. */
  private final Map<String, TableAccess> tables = new LinkedHashMap<>();

  void add(String alias, TableAccess table) {
    tables.put(alias, table);
  }

  Collection<TableAccess> tables() {
    return tables.values();
  }

  void assign(TableAccess table, String column, Expression value) {
    Set<String> used = new HashSet<>();
    forEachColumn(value, (owner, name) -> used.add(name));
    List<Integer> slots = slotsIn(value);
    int slot = slots.isEmpty() ? ColumnAssignment.NO_SLOT : slots.get(slots.size() - 1);
    table.assignments.put(
        column,
        new ColumnAssignment(slot, used.contains(column), unwrap(value) instanceof Subtraction));
  }

  void readWhere(@Nullable Expression where) {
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

  void forEachColumn(Expression expression, BiConsumer<TableAccess, String> action) {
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
  Collection<TableAccess> tablesNamed(@Nullable Table qualifier) {
    if (qualifier == null || qualifier.getName() == null) {
      return tables.values();
    }
    TableAccess table = tables.get(name(qualifier.getName()));
    return table == null ? Collections.emptyList() : Collections.singleton(table);
  }

  static String name(String quoted) {
    return quoted.replaceAll("[\"`\\[\\]]", "").toLowerCase(Locale.ROOT);
  }
}
