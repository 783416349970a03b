package dev.lockweave.instrument;

import dev.lockweave.async.StageRecorder;
import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.host.Privileged;

/** Receives the calls that woven code makes to the bridge. */
@SuppressWarnings("NullAway") // The bridge cannot carry annotations of a library.
final class BridgeHandler extends LockweaveBridge {
  private final CallRouter router;
  private final ClassDefinitionGuard definitionGuard;
  private final FirstInstanceGuard firstInstanceGuard;
  private final HiddenClassWeaver hiddenClasses;

  private BridgeHandler(
      CallRouter router,
      ClassDefinitionGuard definitionGuard,
      FirstInstanceGuard firstInstanceGuard,
      HiddenClassWeaver hiddenClasses) {
    this.router = router;
    this.definitionGuard = definitionGuard;
    this.firstInstanceGuard = firstInstanceGuard;
    this.hiddenClasses = hiddenClasses;
  }

  /** Replaces the handler of an earlier attach. */
  static void install(
      CallRouter router,
      ClassDefinitionGuard definitionGuard,
      FirstInstanceGuard firstInstanceGuard,
      HiddenClassWeaver hiddenClasses) {
    new BridgeHandler(router, definitionGuard, firstInstanceGuard, hiddenClasses).connect();
  }

  @Override
  protected Object onEnter(Class<?> type, String method, Object self, Object[] args)
      throws Throwable {
    return Privileged.isNeeded()
        ? Privileged.call(() -> router.enter(type, method, self, args))
        : router.enter(type, method, self, args);
  }

  @Override
  protected boolean onRecordsStages() {
    return StageRecorder.isRecording();
  }

  @Override
  protected boolean onSkipsBody(Object call) {
    return ((InterceptedCall) call).skipsBody();
  }

  @Override
  protected Object onExit(Object call, Object result, Throwable thrown) throws Throwable {
    InterceptedCall intercepted = (InterceptedCall) call;
    return Privileged.isNeeded()
        ? Privileged.call(() -> intercepted.exit(result, thrown))
        : intercepted.exit(result, thrown);
  }

  @Override
  protected boolean onSuppresses(Object call, Throwable thrown) {
    return ((InterceptedCall) call).suppresses(thrown);
  }

  @Override
  protected Object onMethodReference(Object reference, Class<?> owner, String id, String descriptor)
      throws Throwable {
    return Privileged.isNeeded()
        ? Privileged.call(() -> MethodReferenceWrapper.wrap(reference, owner, id, descriptor))
        : MethodReferenceWrapper.wrap(reference, owner, id, descriptor);
  }

  @Override
  protected byte[] onDefine(
      ClassLoader loader, String name, byte[] bytes, int offset, int length, Throwable failure) {
    return failure == null
        ? definitionGuard.beforeDefinition(loader, name, bytes, offset, length)
        : definitionGuard.afterFailedDefinition(loader, name, bytes, offset, length, failure);
  }

  @Override
  protected Object onDefineHidden(
      ClassLoader loader, String name, byte[][] classFile, boolean initialize) {
    return hiddenClasses.begin(loader, name, classFile, initialize);
  }

  @Override
  protected void onRegister(ClassLoader loader, Class<?> type) {
    definitionGuard.checkBeforeRegistration(loader, type);
  }

  @Override
  protected void onFirstInstance(Class<?> type) {
    firstInstanceGuard.beforeFirstInstance(type);
  }
}
