package dev.lockweave.store.jdbc;

import dev.lockweave.store.KeyRequestQueue;
import dev.lockweave.store.StoreRequest;
import java.util.ArrayList;
import java.util.List;

/** The edits that go to the database together, and what follows when they have. */
final class JdbcBatch {
  private static final int MOST_PER_KEY = 64;

  final List<Edit> edits = new ArrayList<>();
  final long sentAt = System.nanoTime();

  private final List<Runnable> sequels = new ArrayList<>();
  private final List<Question> questions = new ArrayList<>();
  private final List<KeyRequestQueue> lanes = new ArrayList<>();

  void add(Edit edit, Runnable sequel) {
    edits.add(edit);
    sequels.add(sequel);
  }

  void add(KeyRequestQueue lane, Turns turns) {
    lanes.add(lane);
    RowId row = new RowId(RowId.LOCK, lane.key);
    for (StoreRequest request : lane.open(MOST_PER_KEY)) {
      Question question = new Question(lane, request, turns);
      lane.sending(request, sentAt);
      questions.add(question);
      add(new Edit(row, question::ask), () -> lane.answer(request, question.reply));
    }
  }

  void succeeded() {
    sequels.forEach(Runnable::run);
    lanes.forEach(KeyRequestQueue::handBack);
  }

  void failed(String why) {
    questions.forEach(question -> question.lane.abandon(question.request, why));
    lanes.forEach(KeyRequestQueue::handBack);
  }
}
