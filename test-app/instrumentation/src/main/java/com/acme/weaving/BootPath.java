package com.acme.weaving;

import dev.lockweave.DistributedLock;
import java.io.InputStream;
import java.util.Set;
import java.util.TreeSet;

/** A loader that uses classes of {@code -Xbootclasspath/a} when the agent asks for a resource. */
public final class BootPath {
  private BootPath() {}

  public static String usedByLoader() throws ClassNotFoundException {
    Set<String> seen = new TreeSet<>();
    new ClassLoaders.NoResourceLoader() {
      @Override
      public InputStream getResourceAsStream(String name) {
        seen.add(Named.run() + Annotated.run() + new Implementation().run() + new Base().run());
        return null;
      }
    }.loadClass("com.acme.secret.Hinges");
    return String.join(" ", seen) + new Heir().run();
  }

  public static boolean isOnBootPath() {
    return Named.class.getClassLoader() == null && Heir.class.getClassLoader() != null;
  }

  public interface Task {
    String run();
  }

  public static class Named {
    public static String run() {
      return HeldLocks.keys();
    }
  }

  public static class Annotated {
    @DistributedLock(name = "annotated")
    public static String run() {
      return HeldLocks.keys();
    }
  }

  public static class Implementation implements Task {
    @Override
    public String run() {
      return HeldLocks.keys();
    }
  }

  public static class Base {
    public String run() {
      return HeldLocks.keys();
    }
  }

  /** This one is on the class path. */
  public static class Heir extends Base implements Task {}
}
