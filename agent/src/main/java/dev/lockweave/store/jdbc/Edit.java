package dev.lockweave.store.jdbc;

import java.util.function.Consumer;

/**
 * A look at one row, which may change it. If another node writes the row meanwhile, it is applied
 * again to what that node wrote, which may already include its own change.
 */
final class Edit {
  final RowId row;
  final Consumer<Row> action;

  Edit(RowId row, Consumer<Row> action) {
    this.row = row;
    this.action = action;
  }
}
