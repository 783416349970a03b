package dev.lockweave.discovery.weaving;

import net.bytebuddy.asm.Advice;
import net.bytebuddy.implementation.bytecode.assign.Assigner;

/**
 * The code that is copied into the application's methods and into JDBC classes. It changes no
 * argument or result, and whatever it throws is suppressed, so it cannot fail a call.
 */
@SuppressWarnings({"NullAway", "UnusedMethod"})
final class RecordingAdvice {
  private RecordingAdvice() {}

  static final class OnApplicationMethod {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static Object enter(
        @Advice.Origin("#t.#m#d") String method,
        @Advice.This(optional = true) Object self,
        @Advice.AllArguments Object[] args) {
      LockweaveDiscoveryBridge listener = LockweaveDiscoveryBridge.listener();
      return listener == null ? null : listener.methodEntered(method, self, args);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@Advice.Enter Object call) {
      LockweaveDiscoveryBridge listener = LockweaveDiscoveryBridge.listener();
      if (listener != null && call != null) {
        listener.methodExited(call);
      }
    }
  }

  static final class OnGetConnection {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.This Object dataSource) {
      LockweaveDiscoveryBridge listener = LockweaveDiscoveryBridge.listener();
      if (listener != null) {
        listener.poolUsed(dataSource);
      }
    }
  }

  static final class OnSetIsolation {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.This Object connection, @Advice.Argument(0) int level) {
      LockweaveDiscoveryBridge listener = LockweaveDiscoveryBridge.listener();
      if (listener != null) {
        listener.isolationSet(connection, level);
      }
    }
  }

  static final class OnCommitOrRollback {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object connection) {
      LockweaveDiscoveryBridge listener = LockweaveDiscoveryBridge.listener();
      if (listener != null) {
        listener.transactionEnded(connection);
      }
    }
  }

  static final class OnSetAutoCommit {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object connection, @Advice.Argument(0) boolean autoCommit) {
      LockweaveDiscoveryBridge listener = LockweaveDiscoveryBridge.listener();
      if (listener != null && autoCommit) {
        listener.transactionEnded(connection);
      }
    }
  }

  static final class OnPrepare {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.Argument(0) String sql, @Advice.Return Object statement) {
      LockweaveDiscoveryBridge listener = LockweaveDiscoveryBridge.listener();
      if (listener != null) {
        listener.statementPrepared(statement, sql);
      }
    }
  }

  static final class OnSetParameter {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.This Object statement,
        @Advice.Argument(0) int index,
        @Advice.Argument(value = 1, typing = Assigner.Typing.DYNAMIC) Object value) {
      LockweaveDiscoveryBridge listener = LockweaveDiscoveryBridge.listener();
      if (listener != null && listener.isRecording()) {
        listener.parameterSet(statement, index, value);
      }
    }
  }

  static final class OnSetNull {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object statement, @Advice.Argument(0) int index) {
      LockweaveDiscoveryBridge listener = LockweaveDiscoveryBridge.listener();
      if (listener != null) {
        listener.parameterSet(statement, index, null);
      }
    }
  }

  static final class OnExecute {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static boolean enter(
        @Advice.This Object statement, @Advice.Argument(value = 0, optional = true) Object sql) {
      LockweaveDiscoveryBridge listener = LockweaveDiscoveryBridge.listener();
      return listener != null && listener.executionStarted(statement, sql);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(
        @Advice.This Object statement,
        @Advice.Enter boolean started,
        @Advice.Return(typing = Assigner.Typing.DYNAMIC) Object result,
        @Advice.Thrown Throwable thrown) {
      LockweaveDiscoveryBridge listener = LockweaveDiscoveryBridge.listener();
      if (listener != null && started) {
        listener.executionEnded(statement, result, thrown != null);
      }
    }
  }

  static final class OnGetResultSet {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.This Object statement, @Advice.Return Object resultSet) {
      LockweaveDiscoveryBridge listener = LockweaveDiscoveryBridge.listener();
      if (listener != null) {
        listener.resultSetOpened(statement, resultSet);
      }
    }
  }

  static final class OnCloseStatement {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object statement) {
      LockweaveDiscoveryBridge listener = LockweaveDiscoveryBridge.listener();
      if (listener != null) {
        listener.statementClosed(statement);
      }
    }
  }

  static final class OnNextRow {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.This Object resultSet, @Advice.Return boolean found) {
      LockweaveDiscoveryBridge listener = LockweaveDiscoveryBridge.listener();
      if (listener != null) {
        listener.rowRead(resultSet, found);
      }
    }
  }

  static final class OnGetColumn {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(
        @Advice.This Object resultSet,
        @Advice.Return(typing = Assigner.Typing.DYNAMIC) Object value) {
      LockweaveDiscoveryBridge listener = LockweaveDiscoveryBridge.listener();
      if (listener != null && listener.isRecording()) {
        listener.columnRead(resultSet, value);
      }
    }
  }
}
