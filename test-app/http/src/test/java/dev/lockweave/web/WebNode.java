package dev.lockweave.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lockweave.harness.Child;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** A running shop, and a client for it. */
record WebNode(Child process, URI base) implements AutoCloseable {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** Waits for an embedded server to print its port. */
  static WebNode of(Child process) {
    String port = process.awaitLine("port ").substring("port ".length());
    return new WebNode(process, URI.create("http://127.0.0.1:" + port + "/shop/"));
  }

  /** {@code headers} are names and values in turn. */
  HttpResponse<String> post(String path, String... headers) {
    return send(path, "", headers).join();
  }

  CompletableFuture<HttpResponse<String>> send(String path, String body, String... headers) {
    var request =
        HttpRequest.newBuilder(URI.create(base + path))
            .timeout(Child.PATIENCE)
            .POST(HttpRequest.BodyPublishers.ofString(body));
    if (headers.length > 0) {
      request.headers(headers);
    }
    return CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  List<String> output() {
    return Stream.concat(process.stdout().stream(), process.stderr().stream()).toList();
  }

  void awaitOutput(String text) {
    await()
        .atMost(Child.PATIENCE)
        .untilAsserted(() -> assertThat(output()).anyMatch(line -> line.contains(text)));
  }

  long countOutput(String text) {
    return output().stream().filter(line -> line.endsWith(text)).count();
  }

  @Override
  public void close() {
    process.close();
  }
}
