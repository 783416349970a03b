package com.acme.corpus.mybatis;

import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;

/** Each public method looks like one of {@link RacingMyBatis}, and needs no lock. */
@Service
public class SafeMyBatis {
  private final ShopMapper mapper;

  SafeMyBatis(ShopMapper mapper) {
    this.mapper = mapper;
  }

  public String view(String sku) {
    ShopMapper.Stock stock = mapper.stock(sku);
    mapper.countView(sku);
    return stock.name;
  }

  public void rename(String sku, String name) {
    if (mapper.stock(sku) != null) {
      mapper.rename(sku, name, Thread.currentThread().getName());
    }
  }

  /** It tests the form's count, and not the count that it read. */
  public void setFromForm(Form form) {
    if (mapper.stock(form.sku) != null && form.getQuantity() >= 0) {
      mapper.setQuantity(form.sku, form.getQuantity());
    }
  }

  @Transactional
  public void restockForUpdate(String sku, int count) {
    mapper.setQuantity(sku, mapper.stockForUpdate(sku).getQuantity() + count);
  }

  @Transactional(isolation = Isolation.SERIALIZABLE)
  public void restockSerializably(String sku, int count) {
    mapper.setQuantity(sku, mapper.stock(sku).getQuantity() + count);
  }

  public boolean redeemIfFree(String customer, String code) {
    return mapper.coupon(code).getUsedBy() == null && mapper.useCouponIfFree(code, customer) == 1;
  }

  public void payIfNew(long purchaseId) {
    if (mapper.purchaseStatus(purchaseId).equals("NEW") && mapper.markPaidIfNew(purchaseId) == 1) {
      mapper.addToLedger(purchaseId, 70);
    }
  }

  public String review(String sku, String text) {
    boolean isFirst = mapper.reviews(sku).isEmpty();
    mapper.addReview(sku, text);
    return isFirst ? "Thank you for the first review" : "Thank you";
  }

  public static final class Form {
    private final String sku;
    private final int quantity;

    /** From {@code kettle:2}. */
    public Form(String text) {
      sku = text.split(":")[0];
      quantity = Integer.parseInt(text.split(":")[1]);
    }

    int getQuantity() {
      return quantity;
    }
  }
}
