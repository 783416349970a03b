package com.acme.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lockweave.DistributedLock;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.net.HttpURLConnection;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.http.ResponseEntity;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StreamUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.context.request.async.WebAsyncTask;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitter;
import org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Spring MVC's asynchronous results and the servlet API's, over HTTP on Tomcat. */
class WebAsyncCases extends LockCases {
  private static final ExecutorService THREADS = Executors.newCachedThreadPool();
  private static final Semaphore STARTED = new Semaphore(0);
  private static final Semaphore MAY_END = new Semaphore(0);
  private static final long SHORT_TIMEOUT_MILLIS = 100;
  private static ConfigurableApplicationContext application;

  @BeforeAll
  static void startServer() {
    // The forked runner starts this class once for each case.
    if (application == null) {
      application = SpringApplication.run(Handlers.class, "--spring.jta.enabled=false");
    }
  }

  @Test
  void aCallable() throws Exception {
    assertLockedUntilTheWorkEnds("callable");
  }

  @Test
  void aWebAsyncTask() throws Exception {
    assertLockedUntilTheWorkEnds("task");
  }

  @Test
  void aDeferredResult() throws Exception {
    assertLockedUntilTheWorkEnds("deferred");
  }

  @Test
  void anEmitter() throws Exception {
    assertLockedUntilTheWorkEnds("emitter");
  }

  @Test
  void aStreamInAResponseEntity() throws Exception {
    assertLockedUntilTheWorkEnds("stream");
  }

  @Test
  void aPublisherInAResponseEntity() throws Exception {
    assertLockedUntilTheWorkEnds("publisher");
  }

  @Test
  void aSecondTaskOfTheRequestStillRuns() {
    assertThat(get("twoTasks", 0)).isEqualTo("200");
  }

  @Test
  void anAsyncContext() throws Exception {
    assertLockedUntilTheWorkEnds("context");
  }

  @Test
  void aCallableThatOutlivesItsRequest() throws Exception {
    assertStillLockedAfterTheTimeOut("task");
  }

  @Test
  void aDeferredResultThatOutlivesItsRequest() throws Exception {
    assertStillLockedAfterTheTimeOut("deferred");
  }

  @Test
  void anAsyncContextThatOutlivesItsRequest() throws Exception {
    assertStillLockedAfterTheTimeOut("context");
  }

  @Test
  void aCallableThatTheHandlerDropsIsReleasedWithTheRequest() {
    assertThat(get("dropped", 0)).isEqualTo("200");
    awaitFree();
  }

  @Test
  void aDeferredResultThatNobodyCanSetAnyMoreIsReleased() {
    new Handlers().forgotten(id);
    await()
        .until(
            () -> {
              System.gc();
              return !isHeld();
            });
  }

  @Test
  void aDeferredResultThatTheHandlerDropsIsReleased() {
    assertThat(get("droppedResult", 0)).isEqualTo("200");
    awaitFree();
  }

  @Test
  void aDeferredResultWhoseWorkEndsWithoutSettingItIsReleasedAfterTheTimeOut() throws Exception {
    assertStillLockedAfterTheTimeOut("neverSet");
  }

  private void assertLockedUntilTheWorkEnds(String path) throws Exception {
    Future<String> response = THREADS.submit(() -> get(path, 60_000));
    STARTED.acquire();
    await().during(Duration.ofMillis(200)).until(this::isHeld);
    MAY_END.release();
    assertThat(response.get()).isEqualTo("200");
    assertThat(isHeld()).as("once the client has its response").isFalse();
  }

  private void assertStillLockedAfterTheTimeOut(String path) throws Exception {
    assertThat(get(path, SHORT_TIMEOUT_MILLIS)).startsWith("50");
    STARTED.acquire();
    await().during(Duration.ofMillis(300)).until(this::isHeld);
    MAY_END.release();
    awaitFree();
  }

  /** The response's status, once its whole body has arrived. */
  private String get(String path, long timeout) {
    String port = application.getEnvironment().getProperty("local.server.port");
    try {
      URL url =
          new URL("http://127.0.0.1:" + port + "/" + path + "?id=" + id + "&timeout=" + timeout);
      HttpURLConnection connection = (HttpURLConnection) url.openConnection();
      int status = connection.getResponseCode();
      if (status == 200) {
        try (InputStream body = connection.getInputStream()) {
          StreamUtils.drain(body);
        }
      }
      return String.valueOf(status);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static String work() {
    STARTED.release();
    MAY_END.acquireUninterruptibly();
    return "done";
  }

  /** The servlet API has another package in each generation of Spring. */
  private static Object call(Object target, String name, Object... args) {
    Method method =
        Stream.of(target.getClass().getMethods())
            .filter(each -> each.getName().equals(name) && each.getParameterCount() == args.length)
            .findAny()
            .get();
    return ReflectionUtils.invokeMethod(method, target, args);
  }

  @RestController
  @EnableAutoConfiguration
  static class Handlers {
    @GetMapping("/callable")
    @DistributedLock(name = "k", key = "id")
    Callable<String> callable(@RequestParam("id") String id) {
      return WebAsyncCases::work;
    }

    @GetMapping("/dropped")
    String dropped(@RequestParam("id") String id) {
      callable(id);
      return "done";
    }

    @GetMapping("/task")
    @DistributedLock(name = "k", key = "id")
    Object task(@RequestParam("id") String id, @RequestParam("timeout") long timeout) {
      return new WebAsyncTask<>(timeout, WebAsyncCases::work);
    }

    @GetMapping("/deferred")
    @DistributedLock(name = "k", key = "id")
    DeferredResult<String> deferred(
        @RequestParam("id") String id, @RequestParam("timeout") long timeout) {
      DeferredResult<String> result = new DeferredResult<>(timeout);
      THREADS.execute(() -> result.setResult(work()));
      return result;
    }

    @DistributedLock(name = "k", key = "id")
    DeferredResult<String> forgotten(String id) {
      return new DeferredResult<>();
    }

    @GetMapping("/droppedResult")
    String droppedResult(@RequestParam("id") String id) {
      forgotten(id);
      return "done";
    }

    @GetMapping("/neverSet")
    @DistributedLock(name = "k", key = "id")
    DeferredResult<String> neverSet(
        @RequestParam("id") String id, @RequestParam("timeout") long timeout) {
      DeferredResult<String> result = new DeferredResult<>(timeout);
      THREADS.execute(
          () -> {
            String value = work();
            if (!result.isSetOrExpired()) {
              result.setResult(value);
            }
          });
      return result;
    }

    @GetMapping("/emitter")
    @DistributedLock(name = "k", key = "id")
    ResponseBodyEmitter emitter(@RequestParam("id") String id) {
      ResponseBodyEmitter emitter = new ResponseBodyEmitter();
      THREADS.execute(
          () -> {
            work();
            emitter.complete();
          });
      return emitter;
    }

    @GetMapping("/stream")
    @DistributedLock(name = "k", key = "id")
    ResponseEntity<StreamingResponseBody> stream(@RequestParam("id") String id) {
      return ResponseEntity.ok(out -> out.write(work().getBytes(StandardCharsets.UTF_8)));
    }

    @GetMapping("/publisher")
    @DistributedLock(name = "k", key = "id")
    ResponseEntity<Mono<String>> publisher(@RequestParam("id") String id) {
      return ResponseEntity.ok(
          Mono.fromCallable(WebAsyncCases::work).subscribeOn(Schedulers.boundedElastic()));
    }

    @GetMapping("/twoTasks")
    @DistributedLock(name = "k", key = "id")
    Callable<Callable<String>> twoTasks(@RequestParam("id") String id) {
      return () -> () -> "done";
    }

    @GetMapping("/context")
    @DistributedLock(name = "k", key = "id")
    void context(
        @RequestParam("id") String id,
        @RequestParam("timeout") long timeout,
        NativeWebRequest request) {
      Object context = call(request.getNativeRequest(), "startAsync");
      call(context, "setTimeout", timeout);
      THREADS.submit(
          () -> {
            work();
            call(context, "complete");
          });
    }
  }
}
