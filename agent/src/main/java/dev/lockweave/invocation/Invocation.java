package dev.lockweave.invocation;

import dev.lockweave.async.AsyncWork;
import dev.lockweave.async.JaxRsSignals;
import dev.lockweave.expression.BoundExpression;
import dev.lockweave.host.Privileged;
import dev.lockweave.lock.InterceptionPoint;
import dev.lockweave.lock.LockManager;
import dev.lockweave.transaction.LockedBody;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A call as the agent has intercepted it: the method, the receiver and the arguments. */
final class Invocation {
  private final LockedMethod method;
  private final @Nullable Object self;
  private final @Nullable Object[] args;
  private final InterceptionPoint point;
  private final MethodBody rest;
  private final boolean joinsOpenTransaction;

  /**
   * @param rest whatever follows the interception point, for a call that is run later
   * @param joinsOpenTransaction false where the method is about to suspend an open transaction
   */
  Invocation(
      LockedMethod method,
      @Nullable Object self,
      @Nullable Object[] args,
      InterceptionPoint point,
      MethodBody rest,
      boolean joinsOpenTransaction) {
    this.method = method;
    this.self = self;
    this.args = args;
    this.point = point;
    this.rest = rest;
    this.joinsOpenTransaction = joinsOpenTransaction;
  }

  TargetMethod target() {
    return method.target();
  }

  InterceptionPoint point() {
    return point;
  }

  /** False while the call is still at Spring's transaction interceptor or at a replaced aspect. */
  boolean isAtBody() {
    return point.isBody();
  }

  boolean joinsOpenTransaction() {
    return joinsOpenTransaction;
  }

  @SuppressWarnings("ReferenceEquality") // The application's own equals has no say.
  boolean hasSameMethodAndReceiver(Invocation other) {
    return method == other.method && self == other.self;
  }

  List<RuleKeys> computeKeys() {
    return method.computeKeys(self, args);
  }

  List<TransactionLocks> transactionsOfThread(LockManager lockManager) {
    return joinsOpenTransaction
        ? TransactionLocks.ofCurrentThread(lockManager)
        : Collections.emptyList();
  }

  void warnIfLockedInsideTransaction(CallLocks locks, List<TransactionLocks> transactions) {
    if (!transactions.isEmpty()) {
      method.staleReadWarning().check(locks, transactions.get(0));
    }
  }

  /**
   * From here on the thread's database work is the call's, and sees no data from before its lock.
   */
  LockedBody enterBody(CallLocks locks) {
    return LockedBody.enter(new CommitGuard(locks, method.staleReadWarning()), self, args);
  }

  /** The work that is to resume a JAX-RS {@code AsyncResponse} among the arguments, if any. */
  @Nullable AsyncWork workOfAsyncResponse() {
    return target().mayTakeAsyncResponse ? JaxRsSignals.workOf(args, target().type) : null;
  }

  Object lastArgument() {
    return Objects.requireNonNull(args[args.length - 1]);
  }

  @Nullable Object evaluate(BoundExpression expression, ArgumentLayout layout) {
    return expression.value(layout.self(self, args), layout.arguments(args));
  }

  @Nullable Object proceedWithLastArgument(Object replacement) throws Throwable {
    @Nullable Object[] replaced = args.clone();
    replaced[args.length - 1] = replacement;
    return rest.run(self, replaced);
  }

  @Nullable Object proceed() throws Throwable {
    return Privileged.asCaller(() -> rest.run(self, args));
  }
}
