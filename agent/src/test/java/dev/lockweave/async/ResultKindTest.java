package dev.lockweave.async;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResultKindTest {
  @ParameterizedTest
  @CsvSource({
    "void, VALUE",
    "java.lang.Object, VALUE",
    "java.util.stream.Stream, VALUE",
    "java.util.concurrent.CompletionStage, FUTURE",
    "java.util.concurrent.ForkJoinTask, FUTURE",
    "java.util.concurrent.Flow$Publisher, UNSUPPORTED",
    "java.util.concurrent.SubmissionPublisher, UNSUPPORTED"
  })
  void theDeclaredTypeOrASupertypeDecides(Class<?> type, ResultKind expected) {
    assertThat(ResultKind.of(type, "()Ljava/lang/Object;")).isEqualTo(expected);
  }

  @Test
  void aSuspendFunctionIsKnownByItsLastParameter() {
    String suspend = "(ILkotlin/coroutines/Continuation;)Ljava/lang/Object;";
    String ordinary = "(Lkotlin/coroutines/Continuation;I)Ljava/lang/Object;";

    assertThat(ResultKind.of(Object.class, suspend)).isEqualTo(ResultKind.UNSUPPORTED);
    assertThat(ResultKind.of(Object.class, ordinary)).isEqualTo(ResultKind.VALUE);
  }
}
