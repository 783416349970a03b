package dev.lockweave.scope;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompletionTest {
  @ParameterizedTest
  @CsvSource({
    "void, RETURN",
    "java.lang.Object, RETURN",
    "java.util.stream.Stream, RETURN",
    "java.util.concurrent.CompletionStage, FUTURE",
    "java.util.concurrent.ForkJoinTask, FUTURE",
    "java.util.concurrent.Flow$Publisher, UNSEEN",
    "java.util.concurrent.SubmissionPublisher, UNSEEN"
  })
  void theDeclaredTypeOrASupertypeDecides(Class<?> type, Completion expected) {
    assertThat(Completion.of(type, "()Ljava/lang/Object;")).isEqualTo(expected);
  }

  @Test
  void aSuspendFunctionIsKnownByItsLastParameter() {
    String suspend = "(ILkotlin/coroutines/Continuation;)Ljava/lang/Object;";
    String ordinary = "(Lkotlin/coroutines/Continuation;I)Ljava/lang/Object;";

    assertThat(Completion.of(Object.class, suspend)).isEqualTo(Completion.UNSEEN);
    assertThat(Completion.of(Object.class, ordinary)).isEqualTo(Completion.RETURN);
  }
}
