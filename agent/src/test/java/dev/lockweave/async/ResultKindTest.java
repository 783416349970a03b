package dev.lockweave.async;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResultKindTest {
  @ParameterizedTest
  @CsvSource({
    "void, EAGER",
    "java.lang.Object, EAGER",
    "java.util.stream.Stream, EAGER",
    "java.util.concurrent.CompletionStage, EAGER",
    "java.util.concurrent.ForkJoinTask, EAGER",
    "java.util.concurrent.Flow$Publisher, UNSUPPORTED",
    "java.util.concurrent.SubmissionPublisher, UNSUPPORTED"
  })
  void theDeclaredTypeOrASupertypeDecides(Class<?> type, ResultKind expected) {
    assertThat(ResultKind.ofDeclared(type, "()Ljava/lang/Object;")).isEqualTo(expected);
  }

  @Test
  void aSuspendFunctionIsKnownByItsLastParameter() {
    String suspend = "(ILkotlin/coroutines/Continuation;)Ljava/lang/Object;";
    String ordinary = "(Lkotlin/coroutines/Continuation;I)Ljava/lang/Object;";

    assertThat(ResultKind.ofDeclared(Object.class, suspend)).isEqualTo(ResultKind.SUSPENDING);
    assertThat(ResultKind.ofDeclared(Object.class, ordinary)).isEqualTo(ResultKind.EAGER);
  }
}
