package dev.lockweave.discovery.trace;

import java.sql.Statement;
import javax.sql.DataSource;

/** Passes what the woven code reports to the recorder of the current thread. */
@SuppressWarnings("NullAway") // The bridge cannot carry the annotations of a library.
public final class RecordingListener extends LockweaveDiscoveryBridge {
  private final TraceCollector collector;

  private RecordingListener(TraceCollector collector) {
    this.collector = collector;
  }

  public static void connect(TraceCollector collector) {
    setListener(new RecordingListener(collector));
  }

  public static void disconnect() {
    setListener(null);
  }

  @Override
  public Object methodEntered(String methodId, Object self, Object[] args) {
    ThreadRecorder recorder = collector.recorderOfThisThread();
    WatchedMethod method = collector.method(methodId);
    return recorder == null || method == null ? null : recorder.methodEntered(method, self, args);
  }

  @Override
  public void methodExited(Object call) {
    ThreadRecorder recorder = collector.recorderOfThisThread();
    if (recorder != null) {
      recorder.methodExited((MethodCall) call);
    }
  }

  @Override
  public boolean isRecording() {
    return collector.openTraces.get() > 0;
  }

  @Override
  public void connectionBorrowed(Object dataSource, Object connection) {
    ThreadRecorder recorder = collector.recorderOfThisThread();
    if (recorder != null) {
      recorder.connectionBorrowed((DataSource) dataSource, connection);
    }
  }

  @Override
  public void isolationSet(Object connection, int level) {
    ThreadRecorder recorder = collector.recorderOfThisThread();
    if (recorder != null) {
      recorder.isolationSet(connection, level);
    }
  }

  @Override
  public void transactionEnded(Object connection) {
    ThreadRecorder recorder = collector.recorderOfThisThread();
    if (recorder != null) {
      recorder.transactionEnded(connection);
    }
  }

  @Override
  public void statementPrepared(Object statement, String sql) {
    ThreadRecorder recorder = collector.recorderOfThisThread();
    if (recorder != null) {
      recorder.statementPrepared(statement, sql);
    }
  }

  @Override
  public void parameterSet(Object statement, int index, Object value) {
    ThreadRecorder recorder = recorderIfAnyIsRecording();
    if (recorder != null) {
      recorder.parameterSet(statement, index, value);
    }
  }

  @Override
  public boolean executionStarted(Object statement, Object sql) {
    ThreadRecorder recorder = collector.recorderOfThisThread();
    return recorder != null && recorder.executionStarted(statement, sql);
  }

  @Override
  public void executionEnded(Object statement, Object result, boolean failed) {
    ThreadRecorder recorder = collector.recorderOfThisThread();
    if (recorder != null) {
      recorder.executionEnded((Statement) statement, result, failed);
    }
  }

  @Override
  public void resultSetOpened(Object statement, Object resultSet) {
    ThreadRecorder recorder = recorderIfAnyIsRecording();
    if (recorder != null && resultSet != null) {
      recorder.resultSetOpened(statement, resultSet);
    }
  }

  @Override
  public void rowRead(Object resultSet, boolean found) {
    ThreadRecorder recorder = recorderIfAnyIsRecording();
    if (recorder != null) {
      recorder.rowRead(resultSet, found);
    }
  }

  @Override
  public void columnRead(Object resultSet, Object value) {
    ThreadRecorder recorder = recorderIfAnyIsRecording();
    if (recorder != null) {
      recorder.columnRead(resultSet, value);
    }
  }

  @Override
  public void statementClosed(Object statement) {
    ThreadRecorder recorder = collector.recorderOfThisThread();
    if (recorder != null) {
      recorder.statementClosed(statement);
    }
  }

  private ThreadRecorder recorderIfAnyIsRecording() {
    return isRecording() ? collector.recorderOfThisThread() : null;
  }
}
