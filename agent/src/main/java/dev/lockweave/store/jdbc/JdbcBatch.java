package dev.lockweave.store.jdbc;

import dev.lockweave.store.KeyRequestQueue;
import dev.lockweave.store.StoreRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The edits that go to the database together, and what to do when they succeed or fail. */
final class JdbcBatch {
  private static final int MAX_REQUESTS_PER_KEY = 64;

  final long createdAt = System.nanoTime();

  private final List<RowEdit> edits = new ArrayList<>();
  private final List<Runnable> onSuccess = new ArrayList<>();
  private final List<Consumer<String>> onFailure = new ArrayList<>();
  private final List<KeyRequestQueue> queues = new ArrayList<>();
  private ConnectionWorker.@Nullable DatabaseTask<?> task;

  void add(RowEdit edit, Runnable whenWritten) {
    edits.add(edit);
    onSuccess.add(whenWritten);
  }

  void add(KeyRequestQueue queue, NodeWaitQueue nodeQueue) {
    queues.add(queue);
    RowId row = new RowId(RowId.LOCK, queue.key);
    for (StoreRequest request : queue.unanswered(MAX_REQUESTS_PER_KEY)) {
      RowRequest rowRequest = new RowRequest(request, nodeQueue);
      queue.sending(request, createdAt);
      add(new RowEdit(row, rowRequest::applyTo), () -> queue.answer(request, rowRequest.reply()));
      onFailure.add(why -> queue.failInDoubt(request, why));
    }
  }

  boolean isEmpty() {
    return edits.isEmpty();
  }

  boolean isFull() {
    return edits.size() >= LockTable.PAGE_SIZE;
  }

  void send(ConnectionWorker worker, Runnable whenReturned) {
    task = worker.submit(table -> table.edit(edits), returned -> whenReturned.run());
  }

  boolean hasReturned() {
    return Objects.requireNonNull(task).isDone();
  }

  /** Throws a StoreException if the batch failed. */
  void awaitReturn() {
    Objects.requireNonNull(task).result();
  }

  void succeeded() {
    onSuccess.forEach(Runnable::run);
    queues.forEach(KeyRequestQueue::handBack);
  }

  void failed(String why) {
    onFailure.forEach(action -> action.accept(why));
    queues.forEach(KeyRequestQueue::handBack);
  }
}
