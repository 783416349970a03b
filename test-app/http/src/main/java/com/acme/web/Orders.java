package com.acme.web;

/** Knows nothing of HTTP. Each method prints a line when its body runs. */
public final class Orders {
  private Orders() {}

  public static String create(String product) {
    return ran("create " + product);
  }

  public static String submit(String product) {
    return ran("submit " + product);
  }

  public static String describe(String id) {
    return ran("describe " + id);
  }

  public static String echo() {
    return ran("echo");
  }

  public static void checkSignature(Object request) {}

  public static void receive(Object request) {}

  public static void checkSchema(Object request) {}

  public static String upload(Object file) {
    return ran("upload");
  }

  static String ran(String what) {
    System.out.println("ran " + what);
    return "done";
  }
}
