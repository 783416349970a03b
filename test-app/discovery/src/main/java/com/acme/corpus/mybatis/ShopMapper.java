package com.acme.corpus.mybatis;

import java.util.List;
import java.util.Map;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;

public interface ShopMapper {
  @Select("select * from stock where sku = #{sku}")
  Stock stock(String sku);

  @Select("select * from stock where sku = #{sku} for update")
  Stock stockForUpdate(String sku);

  @Update("update stock set quantity = #{quantity} where sku = #{sku}")
  void setQuantity(String sku, int quantity);

  @Update("update stock set quantity = quantity - #{count} where sku = #{sku}")
  void takeFromStock(String sku, int count);

  @Update("update stock set views = views + 1 where sku = #{sku}")
  void countView(String sku);

  @Update("update stock set name = #{name}, updated_by = #{editor} where sku = #{sku}")
  void rename(String sku, String name, String editor);

  @Select("select code, discount, used_by, note from coupon where code = #{code}")
  Coupon coupon(String code);

  @Update("update coupon set used_by = #{customer} where code = #{code}")
  void useCoupon(String code, String customer);

  @Update("update coupon set used_by = #{customer} where code = #{code} and used_by is null")
  int useCouponIfFree(String code, String customer);

  @Select("select status from purchase where id = #{id}")
  String purchaseStatus(long id);

  @Update("update purchase set status = 'PAID' where id = #{id}")
  void markPaid(long id);

  @Update("update purchase set status = 'PAID' where id = #{id} and status = 'NEW'")
  int markPaidIfNew(long id);

  @Insert("insert into ledger (account_id, amount) values (#{accountId}, #{amount})")
  void addToLedger(long accountId, long amount);

  @Select("select name, next_id from id_sequence where name = #{name}")
  Map<String, Object> sequence(String name);

  @Update("update id_sequence set next_id = #{nextId} where name = #{name}")
  void setSequence(String name, long nextId);

  @Insert("insert into shipment (id, address) values (#{id}, #{address})")
  void addShipment(long id, String address);

  @Select("select coalesce(max(line_no), 0) from invoice_line where invoice_id = #{invoiceId}")
  int lastLineNumber(long invoiceId);

  @Insert("insert into invoice_line (invoice_id, line_no, text) values (#{id}, #{line}, #{text})")
  void addLine(long id, int line, String text);

  @Select("select text from review where sku = #{sku}")
  List<String> reviews(String sku);

  @Insert("insert into review (sku, text) values (#{sku}, #{text})")
  void addReview(String sku, String text);

  class Stock {
    String sku;
    String name;
    int quantity;

    int getQuantity() {
      return quantity;
    }
  }

  class Coupon {
    int discount;
    String usedBy;

    String getUsedBy() {
      return usedBy;
    }
  }
}
