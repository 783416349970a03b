package dev.lockweave.transaction;

import java.sql.Connection;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.transaction.xa.Xid;
import org.jspecify.annotations.Nullable;

/**
 * One resource's part in a distributed transaction. Its connection never sees a commit, and any
 * thread may end it through any {@code XAResource}, so it is found by its {@link Xid}. It keeps
 * locks only if the application drives it by hand. Otherwise the JTA transaction keeps them.
 */
final class XaBranch extends LocalTransaction {
  private static final Map<String, XaBranch> OPEN = new ConcurrentHashMap<>();

  private final String id;
  private final XaLink link;
  private final String resourceClass;
  private final boolean hasManager;
  private final CopyOnWriteArrayList<JdbcConnection> connections = new CopyOnWriteArrayList<>();

  /** Whether it is between a {@code start} and an {@code end}. */
  private volatile boolean active;

  private volatile boolean prepared;

  /** A commit of the prepared branch has failed, but may have reached the database. */
  volatile boolean inDoubt;

  /** Null until it has ended. */
  private volatile @Nullable Boolean committed;

  /** The last body that worked in it. That body's locks pass to the branch only when it returns. */
  private volatile @Nullable LockedBody lastBody;

  private XaBranch(String id, Object resource, boolean hasManager) {
    this.id = id;
    this.link = XaLink.of(resource);
    this.resourceClass = resource.getClass().getName();
    this.hasManager = hasManager;
  }

  /** An {@link Xid} need not have an {@code equals}, and could pin its class loader. */
  private static String idOf(Xid xid) {
    return xid.getFormatId()
        + Arrays.toString(xid.getGlobalTransactionId())
        + Arrays.toString(xid.getBranchQualifier());
  }

  static @Nullable XaBranch find(Xid xid) {
    return find(idOf(xid));
  }

  static @Nullable XaBranch find(String id) {
    return OPEN.get(id);
  }

  /** The connection's transaction has left it for a branch, which any connection may end. */
  static void preparedWithSql(
      String id, JdbcConnection driver, Connection live, ThreadState thread) {
    // A driver's execute methods call each other, so one statement can be reported twice.
    XaBranch earlier = find(id);
    if (earlier != null && driver.listener() != null) {
      // The name is in use again, so another process has ended that branch.
      earlier.end(true);
    }
    XaBranch branch = OPEN.computeIfAbsent(id, absent -> new XaBranch(id, live, false));
    branch.link.url = JdbcUrls.withoutCredentials(live);
    driver.passLocksTo(branch);
    if (thread.body != null) {
      branch.usedBy(thread.body);
    }
    branch.prepared();
  }

  /** For a branch that is new, resumed or joined. */
  static void started(Xid xid, Object resource, ThreadState thread) {
    String id = idOf(xid);
    XaBranch branch = OPEN.get(id);
    if (branch != null && branch.hasEnded()) {
      // The application uses the identifier of an abandoned branch again.
      branch.end(false);
      branch = null;
    }
    if (branch == null) {
      OPEN.values().stream().filter(XaBranch::isForgotten).forEach(old -> old.end(false));
      boolean hasManager = OpenTransactions.includesJta(TransactionSources.current());
      branch = new XaBranch(id, resource, hasManager);
      OPEN.put(id, branch);
    }
    XaLink.of(resource).branch = branch;
    branch.active = true;
    branch.moveTo(thread);
    if (thread.body != null) {
      branch.usedBy(thread.body);
    }
  }

  /** The application has dropped its connection without ending it, and no lock depends on it. */
  private boolean isForgotten() {
    return link.isCollected() && !isNeededByLocks();
  }

  private boolean isNeededByLocks() {
    return listener() != null || !LockedBody.callsHoldingLocks(lastBody).isEmpty();
  }

  /**
   * The thread's branch that a connection is taken to work in when no {@link XaLink} ties the two,
   * as after an attach. The branch's resource must be of the connection's driver.
   */
  static @Nullable XaBranch guessFor(Connection connection, ThreadState thread) {
    for (LocalTransaction open : thread.transactions) {
      if (open instanceof XaBranch && ((XaBranch) open).mayOwn(connection)) {
        return (XaBranch) open;
      }
    }
    return null;
  }

  private boolean mayOwn(Connection connection) {
    // The first two parts of a package name the driver, as in "org.postgresql".
    int driverName = resourceClass.indexOf('.', resourceClass.indexOf('.') + 1);
    return active
        && link.url == null
        && resourceClass.regionMatches(0, connection.getClass().getName(), 0, driverName + 1);
  }

  void add(JdbcConnection connection) {
    connections.addIfAbsent(connection);
  }

  void usedBy(LockedBody body) {
    if (!hasManager && !body.equals(lastBody)) {
      lastBody = body;
      body.used(this);
    }
  }

  boolean isActive() {
    return active;
  }

  boolean isPrepared() {
    return prepared;
  }

  boolean hasEnded() {
    return committed != null;
  }

  void leftByThread() {
    active = false;
  }

  /** One that no lock depends on is dropped, because another process may be the one to end it. */
  void prepared() {
    prepared = true;
    if (!isNeededByLocks()) {
      end(true);
    }
  }

  /**
   * Most databases roll back a branch that they have not prepared. For the others it stays listed,
   * so that its commit is refused.
   */
  void connectionClosed() {
    if (!prepared && !hasEnded()) {
      committed = false;
      active = false;
      lastBody = null;
      abandon("its connection was closed");
      moveTo(null);
    }
  }

  /** Throws if the branch must not be prepared, or committed in one phase. */
  void checkBeforeCommit(ThreadState committer) {
    if (hasManager) {
      return;
    }
    connections.forEach(connection -> connection.reads.throwIfFoundStale());
    checkCommit(committer);
    CommitCheck.checkAll(callsOfOtherThread(committer));
  }

  void commitUnanswered(ThreadState committer) {
    UnansweredCommits.keepLocks(this, committer);
    callsOfOtherThread(committer).forEach(CommitCheck::commitUnanswered);
  }

  /** A body may wait while another thread commits its branch. */
  private List<CallWithLocks> callsOfOtherThread(ThreadState committer) {
    LockedBody body = lastBody;
    return LockedBody.callsHoldingLocks(
        body == null || body.thread.equals(committer) ? null : body);
  }

  /** Another thread may end the branch just as a body returns. */
  @Override
  public boolean addListener(TransactionListener added) {
    super.addListener(added);
    Boolean outcome = committed;
    if (outcome != null) {
      super.end(outcome);
    }
    return true;
  }

  @Override
  void end(boolean didCommit) {
    if (OPEN.remove(id, this)) {
      committed = didCommit;
      active = false;
      lastBody = null;
      connections.forEach(connection -> connection.xaBranchEnded(this, didCommit));
      connections.clear();
      super.end(didCommit);
    }
  }

  @Override
  boolean isVisibleToNewCalls() {
    return active && !hasManager;
  }

  /** Once its thread has left it, a branch may wait for its coordinator for any length of time. */
  @Override
  @Nullable String reasonToAbandon() {
    return active ? super.reasonToAbandon() : null;
  }

  @Override
  String describe() {
    String url = link.url;
    return (prepared ? "a prepared XA branch on " : "an XA branch on ")
        + (url != null ? url : resourceClass);
  }
}
