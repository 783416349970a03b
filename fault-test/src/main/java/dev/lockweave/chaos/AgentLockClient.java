package dev.lockweave.chaos;

import dev.lockweave.LockBusyException;
import dev.lockweave.LockLostException;
import dev.lockweave.LockUnavailableException;
import java.util.List;

/** The methods that the agent selects: one for each {@link CallKind}. */
final class AgentLockClient implements LockClient {
  @Override
  public Outcome call(CallKind kind, List<Integer> keys, Runnable body) {
    try {
      switch (kind) {
        case EXCLUSIVE -> exclusive(keys, body);
        case FIXED -> fixed(keys, body);
        case EACH -> each(keys, body);
        case DEDUPE -> dedupe(keys, body);
        case ONCE -> once(keys, body);
        case FAIR -> fair(keys, body);
        case READ -> read(keys, body);
        case WRITE -> write(keys, body);
        case SEMAPHORE -> semaphore(keys, body);
        case DEPOSIT -> deposit(keys, body);
      }
      return Outcome.RAN;
    } catch (LockBusyException e) {
      return Outcome.BUSY;
    } catch (LockUnavailableException e) {
      return Outcome.UNAVAILABLE;
    } catch (LockLostException e) {
      return Outcome.LOST;
    }
  }

  private void exclusive(List<Integer> keys, Runnable body) {
    body.run();
  }

  private void fixed(List<Integer> keys, Runnable body) {
    body.run();
  }

  private void each(List<Integer> keys, Runnable body) {
    body.run();
  }

  private void dedupe(List<Integer> keys, Runnable body) {
    body.run();
  }

  private void once(List<Integer> keys, Runnable body) {
    body.run();
  }

  private void fair(List<Integer> keys, Runnable body) {
    body.run();
  }

  private void read(List<Integer> keys, Runnable body) {
    body.run();
  }

  private void write(List<Integer> keys, Runnable body) {
    body.run();
  }

  private void deposit(List<Integer> keys, Runnable body) {
    body.run();
  }

  private void semaphore(List<Integer> keys, Runnable body) {
    body.run();
  }
}
