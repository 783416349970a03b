package dev.lockweave.transaction;

import dev.lockweave.hook.InterceptedCall;
import java.sql.SQLException;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.jspecify.annotations.Nullable;

/** Follows the calls of {@link XAResource}. */
final class XaCalls {
  private XaCalls() {}

  static @Nullable InterceptedCall enter(XaHook method, Object self, @Nullable Object[] args)
      throws XAException {
    // An application may bring its own copy of these interfaces.
    if (!(self instanceof XAResource) || args.length == 0 || !(args[0] instanceof Xid)) {
      return null;
    }
    XAResource resource = (XAResource) self;
    Xid xid = (Xid) args[0];
    ThreadState thread = ThreadState.current();
    XaBranch branch = method == XaHook.START ? null : XaBranch.find(xid);
    boolean isInsideWrapper = thread.ignoreStatements;
    // A prepared branch has promised to commit, and the other branches may have done so already.
    if (branch != null
        && (method == XaHook.PREPARE || method == XaHook.COMMIT)
        && !branch.isPrepared()
        && !isInsideWrapper) {
      rollBackIfRefused(branch, resource, xid, thread);
    }
    // Drivers send these calls as statements, which are not the application's.
    thread.ignoreStatements = true;
    return (result, thrown) -> {
      thread.ignoreStatements = isInsideWrapper;
      if (method == XaHook.START && thrown == null) {
        XaBranch.started(xid, resource, thread);
      } else if (branch != null) {
        record(method, branch, result, thrown, thread);
      } else if (method == XaHook.COMMIT && mayStillComplete(thrown)) {
        UnansweredCommits.keepLocks(null, thread);
      }
      return result;
    };
  }

  private static void rollBackIfRefused(
      XaBranch branch, XAResource resource, Xid xid, ThreadState thread) throws XAException {
    try {
      branch.checkBeforeCommit(thread);
    } catch (RuntimeException refusal) {
      XAException failure = new XAException(refusal.getMessage());
      failure.errorCode = XAException.XA_RBROLLBACK;
      failure.initCause(refusal);
      try {
        resource.rollback(xid);
      } catch (XAException alsoFailed) {
        failure.addSuppressed(alsoFailed);
      }
      throw failure;
    }
  }

  private static void record(
      XaHook method,
      XaBranch branch,
      @Nullable Object result,
      @Nullable Throwable thrown,
      ThreadState thread) {
    int code = thrown instanceof XAException ? ((XAException) thrown).errorCode : 0;
    boolean rolledBack =
        code == XAException.XA_HEURRB
            || (code >= XAException.XA_RBBASE && code <= XAException.XA_RBEND);
    if (code == XAException.XAER_PROTO || code == XAException.XAER_INVAL) {
      // The call was out of order, and has changed nothing.
      return;
    }
    if (method == XaHook.END) {
      branch.leftByThread();
    } else if (method == XaHook.ROLLBACK || rolledBack) {
      if (branch.inDoubt && thrown != null) {
        branch.commitUnanswered(thread);
      }
      branch.end(false);
    } else if (method == XaHook.COMMIT) {
      recordCommit(branch, thrown, code, thread);
    } else if (thrown == null && Integer.valueOf(XAResource.XA_RDONLY).equals(result)) {
      branch.end(true);
    } else if (thrown == null) {
      branch.prepared();
    }
  }

  private static void recordCommit(
      XaBranch branch, @Nullable Throwable thrown, int code, ThreadState thread) {
    if (thrown == null
        || code == XAException.XA_HEURCOM
        || code == XAException.XA_HEURMIX
        || code == XAException.XA_HEURHAZ) {
      branch.end(true);
    } else if (branch.isPrepared() && code != XAException.XAER_NOTA) {
      // The database keeps the branch until the application tries again, and so does the lock.
      branch.inDoubt = true;
    } else if (!branch.isActive()) {
      if (branch.isPrepared() || mayStillComplete(thrown)) {
        branch.commitUnanswered(thread);
      }
      branch.end(false);
    }
  }

  /** Drivers also report a refused commit as a failed resource, so their cause counts first. */
  private static boolean mayStillComplete(@Nullable Throwable thrown) {
    if (!(thrown instanceof XAException)) {
      return UnansweredCommits.mayStillComplete(thrown);
    }
    return thrown.getCause() instanceof SQLException
        ? UnansweredCommits.mayStillComplete(thrown.getCause())
        : ((XAException) thrown).errorCode == XAException.XAER_RMFAIL;
  }
}
