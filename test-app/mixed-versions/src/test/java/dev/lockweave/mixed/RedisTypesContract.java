package dev.lockweave.mixed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.mixed.Node.Call;
import java.io.IOException;

/** Adds the types that only Redis keeps. */
abstract class RedisTypesContract extends CommonTypesContract {
  @Override
  String rules() throws IOException {
    return super.rules() + resource("redis-types.yaml");
  }

  @InBothDirections
  void fair(Node holder, Node other) {
    assertExcludes(holder, "fair", other, "fair");
  }

  @InBothDirections
  void aWriterExcludesAWriter(Node holder, Node other) {
    assertExcludes(holder, "write", other, "write");
  }

  @InBothDirections
  void aWriterExcludesAReader(Node holder, Node other) {
    assertExcludes(holder, "write", other, "read");
  }

  @InBothDirections
  void aReaderExcludesAWriter(Node holder, Node other) {
    assertExcludes(holder, "read", other, "write");
  }

  @InBothDirections
  void readersShare(Node holder, Node other) {
    String key = newKey();
    Call reader = holder.enter("read", key);

    assertThat(other.call("read", key)).isEqualTo("returned");
    assertThat(other.call("write", key)).startsWith(BUSY);
    assertThat(reader.end()).isEqualTo("returned");
  }

  @InBothDirections
  void aSemaphoreCountsThePermitsOfBoth(Node holder, Node other) {
    String key = newKey();
    Call first = holder.enter("semaphore", key);
    Call second = other.enter("semaphore", key);

    assertThat(other.call("semaphore", key)).startsWith(BUSY);
    assertEntersOnlyAfter(first, other.start("semaphoreWaiting", key));
    assertThat(second.end()).isEqualTo("returned");
  }
}
