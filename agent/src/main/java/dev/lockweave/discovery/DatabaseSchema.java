package dev.lockweave.discovery;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.host.Log;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * What the database says of its unique indexes and its isolation level. It is asked once, at the
 * end, through a connection borrowed from the application's pool: a query on a connection that the
 * application is using would become part of its transaction.
 */
final class DatabaseSchema {
  static final DatabaseSchema UNKNOWN = new DatabaseSchema();

  private static final int TIMEOUT_SECONDS = 10;

  /** By table, the columns of each unique index. A table that was not found is missing. */
  private final Map<String, Collection<Set<String>>> uniqueIndexes = new HashMap<>();

  private final Set<Integer> isolationLevels = new HashSet<>();

  /** Nobody waits for an answer after this, so the pool gets its connection back. */
  private final long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(TIMEOUT_SECONDS);

  private DatabaseSchema() {}

  static DatabaseSchema read(List<DataSource> sources, Set<String> tables) {
    FutureTask<DatabaseSchema> task =
        new FutureTask<>(
            () -> {
              DatabaseSchema schema = new DatabaseSchema();
              sources.forEach(source -> schema.readFrom(source, tables));
              return schema;
            });
    DaemonThreads.named("discover-schema").newThread(task).start();
    try {
      return task.get(TIMEOUT_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException | InterruptedException noAnswer) {
      return UNKNOWN;
    }
  }

  private void readFrom(DataSource source, Set<String> tables) {
    // A pool may start a thread or load a driver here, which must not get the agent's loader.
    Thread.currentThread().setContextClassLoader(source.getClass().getClassLoader());
    try (Connection connection = source.getConnection()) {
      isolationLevels.add(connection.getTransactionIsolation());
      for (String table : tables) {
        if (!uniqueIndexes.containsKey(table) && System.nanoTime() - deadline < 0) {
          readIndexes(connection, table);
        }
      }
      if (!connection.getAutoCommit()) {
        connection.rollback();
      }
    } catch (SQLException | RuntimeException refused) {
      Log.debug("discover cannot read the schema: " + refused);
    }
  }

  private void readIndexes(Connection connection, String table) throws SQLException {
    DatabaseMetaData metaData = connection.getMetaData();
    String stored = metaData.storesUpperCaseIdentifiers() ? table.toUpperCase(Locale.ROOT) : table;
    try (ResultSet tables = metaData.getTables(connection.getCatalog(), null, stored, null)) {
      if (!tables.next()) {
        return;
      }
    }
    Map<String, Set<String>> columnsByIndex = new HashMap<>();
    // Approximate, or Oracle's driver would analyse the whole table first.
    try (ResultSet rows =
        metaData.getIndexInfo(connection.getCatalog(), null, stored, true, true)) {
      while (rows.next()) {
        String index = rows.getString("INDEX_NAME");
        String column = rows.getString("COLUMN_NAME");
        if (column != null) {
          columnsByIndex
              .computeIfAbsent(index, absent -> new TreeSet<>())
              .add(column.toLowerCase(Locale.ROOT));
        }
      }
    }
    uniqueIndexes.put(table, columnsByIndex.values());
  }

  boolean isSerializableByDefault() {
    return isolationLevels.equals(Collections.singleton(Connection.TRANSACTION_SERIALIZABLE));
  }

  /** Whether two rows cannot agree in all these columns; null if the database did not say. */
  @Nullable Boolean isUnique(String table, Set<String> columns) {
    Collection<Set<String>> indexes = uniqueIndexes.get(table);
    return indexes == null ? null : indexes.stream().anyMatch(columns::containsAll);
  }
}
