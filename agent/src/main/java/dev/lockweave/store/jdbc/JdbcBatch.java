package dev.lockweave.store.jdbc;

import static java.util.stream.Collectors.toList;

import dev.lockweave.store.KeyRequestQueue;
import dev.lockweave.store.StoreRequest;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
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
  private final List<RowRequest> grantsAndFrees = new ArrayList<>();
  private ConnectionWorker.@Nullable DatabaseTask<?> task;

  void add(RowEdit edit, Runnable whenWritten) {
    edits.add(edit);
    onSuccess.add(whenWritten);
  }

  void add(KeyRequestQueue queue, NodeWaitQueue nodeQueue) {
    queues.add(queue);
    RowId row = new RowId(RowId.LOCK, queue.key);
    List<StoreRequest> requests = queue.unanswered(MAX_REQUESTS_PER_KEY);
    for (StoreRequest request : requests) {
      RowRequest rowRequest = new RowRequest(row, request, nodeQueue);
      if (requests.size() == 1 && rowRequest.grantsOrFrees()) {
        grantsAndFrees.add(rowRequest);
      }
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

  /** Where keys are {@code contended}, a write without a read would often be in vain. */
  void send(ConnectionWorker worker, boolean contended, Runnable whenReturned) {
    boolean skipsRead = !contended && grantsAndFrees.size() == edits.size();
    task =
        worker.submit(
            table -> table.edit(skipsRead ? editsLeftByGrantOrFree(table) : edits),
            returned -> whenReturned.run());
  }

  private List<RowEdit> editsLeftByGrantOrFree(LockTable table) throws SQLException {
    grantsAndFrees.sort(Comparator.comparing(request -> request.rowId.id));
    Set<String> written = table.grantOrFree(grantsAndFrees);
    grantsAndFrees.stream()
        .filter(request -> written.contains(request.rowId.id))
        .forEach(RowRequest::markDone);
    return edits.stream().filter(edit -> !written.contains(edit.row.id)).collect(toList());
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
