package com.acme.weaving;

import java.util.Arrays;

/** Methods of every visibility and kind. */
public final class Shapes {
  private Shapes() {}

  public static String open() {
    return new Shapes().reserve("a");
  }

  public static String selfCalledPrivate() {
    return new Shapes().caller();
  }

  public static String staticWithWideArguments() {
    return count(1L, 2.5, "c");
  }

  public static String overloads() {
    Shapes shapes = new Shapes();
    return shapes.pay("d") + shapes.pay("e", 5L);
  }

  public static String wildcard() {
    Shapes shapes = new Shapes();
    return shapes.saveOne() + shapes.saveAll() + shapes.load();
  }

  public static String results() {
    return Arrays.asList(half(3), Arrays.toString(pair((byte) 7)), Probe.held()).toString();
  }

  public static String afterThrowing() {
    try {
      fail();
      return "did not throw";
    } catch (IllegalStateException e) {
      return e.getMessage() + Probe.held();
    }
  }

  public static String monitor() {
    return new Shapes().inMonitor();
  }

  public static String off() {
    return Probe.held();
  }

  public String reserve(String sku) {
    return Probe.held();
  }

  String caller() {
    return Probe.held() + hidden("b");
  }

  private String hidden(String sku) {
    return Probe.held();
  }

  static String count(long from, double rate, String sku) {
    return Probe.held();
  }

  String pay(String account) {
    return Probe.held();
  }

  String pay(String account, long amount) {
    return Probe.held();
  }

  String saveOne() {
    return Probe.held();
  }

  String saveAll() {
    return Probe.held();
  }

  String load() {
    return Probe.held();
  }

  static double half(int number) {
    return number / 2.0;
  }

  static byte[] pair(byte value) {
    return new byte[] {value, value};
  }

  static void fail() {
    throw new IllegalStateException(Probe.held());
  }

  synchronized String inMonitor() {
    return Probe.held();
  }
}
