package com.acme.mixed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.reflect.InvocationTargetException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * Calls {@link LockedMethods} as standard input says, and answers each line with the call's state.
 *
 * <ul>
 *   <li>{@code start ID METHOD KEY} answers once the call has blocked or ended
 *   <li>{@code await ID} answers once the call has entered its method or ended
 *   <li>{@code state ID} answers at once
 *   <li>{@code end ID} lets the method return, and answers once the call has ended
 * </ul>
 */
public final class RemoteControl {
  private RemoteControl() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Map<String, CallThread> calls = new HashMap<>();
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      String[] words = line.split(" ");
      CallThread call = calls.computeIfAbsent(words[1], id -> new CallThread(words));
      if (words[0].equals("start")) {
        call.start();
        waitUntil(() -> call.getState() != Thread.State.RUNNABLE);
      } else if (words[0].equals("await")) {
        waitUntil(() -> call.methods.hasEntered() || !call.isAlive());
      } else if (words[0].equals("end")) {
        call.methods.allowToEnd();
        call.join();
      }
      System.out.println(call.state());
    }
  }

  private static void waitUntil(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(1);
    }
  }

  private static final class CallThread extends Thread {
    private final LockedMethods methods = new LockedMethods();
    private final String method;
    private final String key;
    private volatile String outcome;

    CallThread(String[] words) {
      super(words[1]);
      method = words[2];
      key = words[3];
      setDaemon(true);
    }

    @Override
    public void run() {
      try {
        LockedMethods.class.getMethod(method, String.class).invoke(methods, key);
        outcome = methods.hasEntered() ? "returned" : "skipped";
      } catch (InvocationTargetException e) {
        outcome = e.getCause().toString().replace('\n', ' ');
      } catch (ReflectiveOperationException e) {
        outcome = e.toString();
      }
    }

    String state() {
      if (outcome != null) {
        return outcome;
      }
      return methods.hasEntered() ? "running" : "waiting";
    }
  }
}
