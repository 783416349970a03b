package com.acme.corpus.mybatis;

import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Each public method races with itself on another node. */
@Service
public class RacingMyBatis {
  private final ShopMapper mapper;

  RacingMyBatis(ShopMapper mapper) {
    this.mapper = mapper;
  }

  public void restock(String sku, int count) {
    mapper.setQuantity(sku, mapper.stock(sku).getQuantity() + count);
  }

  @Transactional
  public void reserve(Order.Line line) {
    if (mapper.stock(line.product.sku).getQuantity() >= line.count) {
      mapper.takeFromStock(line.product.sku, line.count);
    }
  }

  @Transactional
  public void place(Order order) {
    order.lines.forEach(line -> takeOut(line.product.sku, line.count));
  }

  private void takeOut(String sku, int count) {
    mapper.setQuantity(sku, mapper.stock(sku).getQuantity() - count);
  }

  @Transactional
  public void redeem(String customer, String code) {
    ShopMapper.Coupon coupon = mapper.coupon(code);
    if (coupon.getUsedBy() == null) {
      mapper.useCoupon(code, customer);
      mapper.addToLedger(0, coupon.discount);
    }
  }

  public void pay(long purchaseId) {
    if (mapper.purchaseStatus(purchaseId).equals("NEW")) {
      mapper.markPaid(purchaseId);
      mapper.addToLedger(purchaseId, 70);
    }
  }

  @Transactional
  public void ship(String address) {
    long id = (Long) mapper.sequence("shipment").get("NEXT_ID");
    mapper.setSequence("shipment", id + 1);
    mapper.addShipment(id, address);
  }

  public void addLine(long invoiceId, String text) {
    mapper.addLine(invoiceId, mapper.lastLineNumber(invoiceId) + 1, text);
  }
}
