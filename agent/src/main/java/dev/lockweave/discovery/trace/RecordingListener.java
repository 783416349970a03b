package dev.lockweave.discovery.trace;

import java.sql.Statement;
import javax.sql.DataSource;

/** Passes what the woven code reports to the recorder of the current thread. */
@SuppressWarnings("NullAway") // The bridge cannot carry the annotations of a library.
public final class RecordingListener extends LockweaveDiscoveryBridge {
  private final TraceCollector collector;
  private final RecorderTable recorders;

  private RecordingListener(TraceCollector collector) {
    this.collector = collector;
    this.recorders = collector.recorders;
  }

  public static void connect(TraceCollector collector) {
    setListener(new RecordingListener(collector));
  }

  public static void disconnect() {
    setListener(null);
  }

  @Override
  public Object methodEntered(String methodId, Object self, Object[] args) {
    ThreadRecorder recorder = recorders.ofThisThread();
    WatchedMethod method = collector.method(methodId);
    return recorder == null || method == null
        ? null
        : recorder.calls.methodEntered(method, self, args);
  }

  @Override
  public void methodExited(Object call) {
    ThreadRecorder recorder = recorders.ofThisThread();
    if (recorder != null) {
      recorder.calls.methodExited((MethodCall) call);
    }
  }

  @Override
  public boolean isRecording() {
    ThreadRecorder recorder = recorders.ofThisThread();
    return recorder != null && recorder.calls.isRecording();
  }

  @Override
  public void poolUsed(Object dataSource) {
    collector.poolUsed((DataSource) dataSource);
  }

  @Override
  public void isolationSet(Object connection, int level) {
    ThreadRecorder recorder = recorders.ofThisThread();
    if (recorder != null) {
      recorder.isolationLevels.set(connection, level);
    }
  }

  @Override
  public void transactionEnded(Object connection) {
    ThreadRecorder recorder = recorders.ofThisThread();
    if (recorder != null) {
      recorder.calls.transactionEnded(connection);
    }
  }

  @Override
  public void statementPrepared(Object statement, String sql) {
    ThreadRecorder recorder = recorders.ofThisThread();
    if (recorder != null) {
      recorder.statementPrepared(statement, sql);
    }
  }

  @Override
  public void parameterSet(Object statement, int index, Object value) {
    ThreadRecorder recorder = recorders.ofThisThread();
    if (recorder != null) {
      recorder.parameterSet(statement, index, value);
    }
  }

  @Override
  public boolean executionStarted(Object statement, Object sql) {
    ThreadRecorder recorder = recorders.ofThisThread();
    return recorder != null && recorder.executionStarted((Statement) statement, sql);
  }

  @Override
  public void executionEnded(Object statement, Object result, boolean failed) {
    ThreadRecorder recorder = recorders.ofThisThread();
    if (recorder != null) {
      recorder.executionEnded(statement, result, failed);
    }
  }

  @Override
  public void resultSetOpened(Object statement, Object resultSet) {
    ThreadRecorder recorder = recorders.ofThisThread();
    if (recorder != null && resultSet != null) {
      recorder.resultSetOpened(statement, resultSet);
    }
  }

  @Override
  public void rowRead(Object resultSet, boolean found) {
    ThreadRecorder recorder = recorders.ofThisThread();
    if (recorder != null) {
      recorder.rowRead(resultSet, found);
    }
  }

  @Override
  public void columnRead(Object resultSet, Object value) {
    ThreadRecorder recorder = recorders.ofThisThread();
    if (recorder != null) {
      recorder.columnRead(resultSet, value);
    }
  }

  @Override
  public void statementClosed(Object statement) {
    ThreadRecorder recorder = recorders.ofThisThread();
    if (recorder != null) {
      recorder.statementClosed(statement);
    }
  }
}
