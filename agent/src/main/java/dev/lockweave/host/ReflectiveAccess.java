package dev.lockweave.host;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Member;
import java.util.function.Consumer;

/** Reflection on the application's classes, whatever their visibility or module. */
public final class ReflectiveAccess {
  private static volatile Consumer<Class<?>> opener = type -> {};

  private ReflectiveAccess() {}

  /** Sets how a class's package is opened to the agent, which takes instrumentation. */
  public static void openWith(Consumer<Class<?>> packageOpener) {
    opener = packageOpener;
  }

  /** Opens the package of {@code type} to the agent, and to nobody else. */
  public static void open(Class<?> type) {
    opener.accept(type);
  }

  /** Makes a field, method or constructor usable by the agent. */
  public static <T extends AccessibleObject & Member> T to(T member) {
    open(member.getDeclaringClass());
    member.setAccessible(true);
    return member;
  }
}
