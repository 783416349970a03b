package com.acme.weaving;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.reflect.InvocationTargetException;

/** Reads lines such as {@code Methods.run}, calls that static method, and prints its outcome. */
public final class ScenarioRunner {
  private ScenarioRunner() {}

  public static void main(String[] args) throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      System.out.println(run(line));
    }
  }

  private static Object run(String scenario) {
    int dot = scenario.lastIndexOf('.');
    try {
      Class<?> type = Class.forName("com.acme.weaving." + scenario.substring(0, dot));
      return type.getMethod(scenario.substring(dot + 1)).invoke(null);
    } catch (InvocationTargetException e) {
      return e.getCause();
    } catch (ReflectiveOperationException | LinkageError e) {
      return e;
    }
  }
}
