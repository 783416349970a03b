package com.acme.bank.checks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.Scanner;
import java.util.UUID;
import org.awaitility.Awaitility;

/**
 * Tests that need the agent in their own JVM. Each public method of a subclass is one, and gets a
 * fresh key of the lock named {@code k}.
 */
public abstract class Checks {
  protected final String id = UUID.randomUUID().toString();

  /** Lists the checks of the named classes, then runs each one that its input names. */
  public static void main(String[] classes) throws Exception {
    Awaitility.setDefaultTimeout(Duration.ofSeconds(60));
    Awaitility.setDefaultPollInterval(Duration.ofMillis(5));
    Map<String, Method> checks = new java.util.TreeMap<>();
    for (String name : classes) {
      Class<?> type = Class.forName(Checks.class.getPackage().getName() + '.' + name);
      for (Method method : type.getMethods()) {
        Class<?> owner = method.getDeclaringClass();
        if (owner != Object.class && owner != Checks.class) {
          checks.put(name + '.' + method.getName(), method);
        }
      }
    }
    System.out.println("checks " + String.join(" ", checks.keySet()));
    for (Scanner input = new Scanner(System.in, "UTF-8"); input.hasNextLine(); ) {
      String name = input.nextLine();
      Class<?> type =
          Class.forName(Checks.class.getPackage().getName() + '.' + name.split("\\.")[0]);
      try {
        checks.get(name).invoke(type.getConstructor().newInstance());
        System.out.println("verdict: passed");
      } catch (InvocationTargetException failure) {
        failure.getCause().printStackTrace();
        System.out.println("verdict: " + failure.getCause().toString().replace('\n', ' '));
      }
    }
  }

  /** As another node would find it. */
  protected final boolean isHeld() {
    return redis("EXISTS lockweave:k:" + id).equals(":1");
  }

  protected final void awaitFree() {
    Awaitility.await().until(() -> !isHeld());
  }

  /** As an eviction would, telling nobody. */
  protected final void loseLock() {
    assertThat(redis("DEL lockweave:k:" + id)).isEqualTo(":1");
  }

  /** Holds the lock as another node, until {@link #loseLock}. */
  protected final void occupy() {
    assertThat(redis("HSET lockweave:k:" + id + " other 1")).isEqualTo(":1");
  }

  private static String redis(String command) {
    try (Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), Integer.getInteger("redis"))) {
      socket.getOutputStream().write((command + "\r\n").getBytes(StandardCharsets.UTF_8));
      return new BufferedReader(
              new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8))
          .readLine();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** A method's body. */
  public interface Work {
    Work NONE = () -> {};

    void run() throws Exception;
  }
}
