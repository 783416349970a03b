package com.acme.weaving;

import com.acme.weaving.Inheritance.Payments;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.lang.reflect.Field;

/**
 * Subclasses that select a method of a superclass which is loaded before them. Each class returns
 * its subclass as itself, so the JVM cannot verify it without loading the subclass.
 */
public final class LateSubclasses {
  private static final String PREFIX = LateSubclasses.class.getName() + "$";

  private LateSubclasses() {}

  /** The subclass is loaded by the thread that is verifying the superclass. */
  public static String madeByFactory() {
    return Card.create().pay("a") + new Card().pay("b");
  }

  public static String superclassNotVerifiedYet() throws ReflectiveOperationException {
    load("Cheque");
    return ((Payments) load("BankCheque").getConstructor().newInstance()).pay("a");
  }

  /** The instance is made and called before the subclass's own initializer has run. */
  public static String calledFromSuperclassInitializer() throws ReflectiveOperationException {
    load("Coupon");
    Class.forName(PREFIX + "BankCoupon");
    return Coupon.FIRST_PAYMENT;
  }

  /** Libraries that deserialize make their instances in this way. */
  public static String madeWithoutConstructor() throws ReflectiveOperationException {
    load("Token");
    Object unsafe = unsafe();
    Object token =
        unsafe
            .getClass()
            .getMethod("allocateInstance", Class.class)
            .invoke(unsafe, load("BankToken"));
    return ((Payments) token).pay("a");
  }

  public static long serialVersion() throws ClassNotFoundException {
    load("Token");
    return ObjectStreamClass.lookup(load("BankToken")).getSerialVersionUID();
  }

  /** The only instance of the interface that selects the default method is a lambda. */
  public static String defaultMethodOfLambda() throws ClassNotFoundException {
    load("Receipt");
    return Printer.print();
  }

  private static Object unsafe() throws ReflectiveOperationException {
    Field instance = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    return instance.get(null);
  }

  private static Class<?> load(String simpleName) throws ClassNotFoundException {
    return Class.forName(PREFIX + simpleName, false, LateSubclasses.class.getClassLoader());
  }

  public static class Card {
    static Card create() {
      return new BankCard();
    }

    public String pay(String account) {
      return HeldLocks.keys();
    }
  }

  public static class BankCard extends Card implements Payments {
    public static String refund() {
      return HeldLocks.keys();
    }
  }

  public static class Cheque {
    static Cheque create() {
      return new BankCheque();
    }

    public final String pay(String account) {
      return HeldLocks.keys();
    }
  }

  public static class BankCheque extends Cheque implements Payments {}

  public static class Coupon {
    static final String FIRST_PAYMENT = create().pay("a");

    static Coupon create() {
      return new BankCoupon();
    }

    public String pay(String account) {
      return HeldLocks.keys();
    }
  }

  public static class BankCoupon extends Coupon implements Payments {}

  public static class Token {
    static Token create() {
      return new BankToken();
    }

    public String pay(String account) {
      return HeldLocks.keys();
    }
  }

  @SuppressWarnings("serial") // Its version is the one that the JVM computes from its members.
  public static class BankToken extends Token implements Payments, Serializable {}

  interface Receipt {
    default String print() {
      return HeldLocks.keys();
    }
  }

  interface NumberedReceipt extends Receipt {
    int number();
  }

  static final class Printer {
    private Printer() {}

    static String print() {
      NumberedReceipt receipt = () -> 1;
      return receipt.print();
    }
  }
}
