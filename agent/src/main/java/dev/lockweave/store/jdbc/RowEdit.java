package dev.lockweave.store.jdbc;

import java.util.function.Consumer;

/**
 * An action that reads one row and may change it. If another node writes the row meanwhile, the
 * action runs again on the new row, which may already include its own change.
 */
final class RowEdit {
  final RowId row;
  final Consumer<LockRow> action;

  RowEdit(RowId row, Consumer<LockRow> action) {
    this.row = row;
    this.action = action;
  }
}
