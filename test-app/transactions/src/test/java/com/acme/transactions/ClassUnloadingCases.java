package com.acme.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;

/** An application with its own Spring and Reactor, deployed and dropped as by a server. */
class ClassUnloadingCases extends LockCases {
  @Test
  void transactionsFuturesAndPublishersPinNoClassLoader() throws Exception {
    WeakReference<ClassLoader> application = deployAndUse();
    await()
        .pollInterval(Duration.ofMillis(500))
        .until(
            () -> {
              System.gc();
              return application.get() == null;
            });
  }

  private WeakReference<ClassLoader> deployAndUse() throws Exception {
    List<URL> urls = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      urls.add(new File(entry).toURI().toURL());
    }
    Thread thread = Thread.currentThread();
    ClassLoader own = thread.getContextClassLoader();
    try (var loader = new URLClassLoader(urls.toArray(URL[]::new), own.getParent())) {
      thread.setContextClassLoader(loader);
      Object application =
          loader.loadClass(UnloadableApplication.class.getName()).getConstructor().newInstance();
      assertThat(((Callable<?>) application).call()).isEqualTo("held until the commit: true");
      return new WeakReference<>(loader);
    } finally {
      thread.setContextClassLoader(own);
    }
  }
}
