package com.acme.weaving;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.reflect.InvocationTargetException;

/** Reads lines such as {@code Shapes.run}, calls that static method, and prints its outcome. */
public final class Stage {
  private Stage() {}

  public static void main(String[] args) throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      System.out.println(play(line));
    }
  }

  private static Object play(String scene) {
    int dot = scene.lastIndexOf('.');
    try {
      Class<?> type = Class.forName("com.acme.weaving." + scene.substring(0, dot));
      return type.getMethod(scene.substring(dot + 1)).invoke(null);
    } catch (InvocationTargetException e) {
      return e.getCause();
    } catch (ReflectiveOperationException | LinkageError e) {
      return e;
    }
  }
}
