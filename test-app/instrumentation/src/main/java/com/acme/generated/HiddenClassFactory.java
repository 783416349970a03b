package com.acme.generated;

import com.acme.weaving.HiddenClasses;
import java.lang.invoke.MethodHandles;
import java.util.function.Supplier;

/** Makes objects of hidden copies of a nested class. Java 8 has none, and gets the class itself. */
public final class HiddenClassFactory implements Supplier<Object> {
  private static final boolean IS_JAVA_8 =
      System.getProperty("java.specification.version").equals("1.8");

  private final MethodHandles.Lookup lookup;
  private final String className;
  private volatile Class<?> latest;

  public HiddenClassFactory(MethodHandles.Lookup outer, String simpleName) {
    this.lookup = outer;
    this.className = outer.lookupClass().getName() + "$" + simpleName;
  }

  /** Now and then it makes a new copy, so that some are defined while the rules change. */
  @Override
  public Object get() {
    try {
      if (latest == null || Traffic.oneIn(20)) {
        latest = IS_JAVA_8 ? Class.forName(className) : HiddenClasses.define(lookup, className);
      }
      return latest.getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
