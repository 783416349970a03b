package com.acme.bench;

import java.util.List;
import java.util.Scanner;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;

/** For each line {@code FIRST LAST} of its input, takes those orders' locks and keeps them. */
public final class LockHolder {
  private LockHolder() {}

  public static void main(String[] args) {
    for (var input = new Scanner(System.in); input.hasNext(); ) {
      List<Integer> orders =
          IntStream.rangeClosed(input.nextInt(), input.nextInt()).boxed().toList();
      new Thread(() -> hold(orders)).start();
    }
    System.exit(0);
  }

  private static void hold(List<Integer> orders) {
    System.out.println("holding " + orders.size());
    new Semaphore(0).acquireUninterruptibly();
  }
}
