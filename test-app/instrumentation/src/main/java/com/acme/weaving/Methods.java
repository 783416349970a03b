package com.acme.weaving;

import java.util.Arrays;

/** Methods of every visibility and kind. */
public final class Methods {
  private Methods() {}

  public static String open() {
    return new Methods().reserve("a");
  }

  public static String selfCalledPrivate() {
    return new Methods().caller();
  }

  public static String staticWithWideArguments() {
    return count(1L, 2.5, "c");
  }

  public static String overloads() {
    Methods shapes = new Methods();
    return shapes.pay("d") + shapes.pay("e", 5L);
  }

  public static String wildcard() {
    Methods shapes = new Methods();
    return shapes.saveOne() + shapes.saveAll() + shapes.load();
  }

  public static String results() {
    return Arrays.asList(half(3), Arrays.toString(pair((byte) 7)), HeldLocks.keys()).toString();
  }

  public static String afterThrowing() {
    try {
      fail();
      return "did not throw";
    } catch (IllegalStateException e) {
      return e.getMessage() + HeldLocks.keys();
    }
  }

  public static String monitor() {
    return new Methods().inMonitor();
  }

  /** Frameworks bind arguments by this name. */
  public static String parameterName() throws NoSuchMethodException {
    return Methods.class.getMethod("reserve", String.class).getParameters()[0].getName();
  }

  public static String off() {
    return HeldLocks.keys();
  }

  public String reserve(String sku) {
    return HeldLocks.keys();
  }

  String caller() {
    return HeldLocks.keys() + hidden("b");
  }

  private String hidden(String sku) {
    return HeldLocks.keys();
  }

  static String count(long from, double rate, String sku) {
    return HeldLocks.keys();
  }

  String pay(String account) {
    return HeldLocks.keys();
  }

  String pay(String account, long amount) {
    return HeldLocks.keys();
  }

  String saveOne() {
    return HeldLocks.keys();
  }

  String saveAll() {
    return HeldLocks.keys();
  }

  String load() {
    return HeldLocks.keys();
  }

  static double half(int number) {
    return number / 2.0;
  }

  static byte[] pair(byte value) {
    return new byte[] {value, value};
  }

  static void fail() {
    throw new IllegalStateException(HeldLocks.keys());
  }

  synchronized String inMonitor() {
    return HeldLocks.keys();
  }
}
