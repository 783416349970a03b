package com.acme.corpus.mybatis;

import java.util.ArrayList;
import java.util.List;

/** An argument whose key is a few properties away. */
public final class Order {
  final List<Line> lines = new ArrayList<>();

  /** From {@code kettle:2,lamp:3}. */
  public static Order valueOf(String text) {
    Order order = new Order();
    for (String line : text.split(",")) {
      order.lines.add(Line.valueOf(line));
    }
    return order;
  }

  public static final class Line {
    final Product product = new Product();
    int count;

    public static Line valueOf(String text) {
      Line line = new Line();
      line.product.sku = text.split(":")[0];
      line.count = Integer.parseInt(text.split(":")[1]);
      return line;
    }
  }

  static final class Product {
    String sku;
  }
}
