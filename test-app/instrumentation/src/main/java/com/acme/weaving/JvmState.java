package com.acme.weaving;

import java.util.Set;
import java.util.TreeSet;

/** What an application can see of its JVM. */
public final class JvmState {
  private JvmState() {}

  public static String threads() {
    Set<String> names = new TreeSet<>();
    Thread.getAllStackTraces().keySet().forEach(thread -> names.add(thread.getName()));
    // The JDK's own: one serves any attach, and the other waits for child processes.
    names.removeIf(name -> name.matches("Attach Listener|process reaper.*"));
    return names.toString();
  }

  public static String properties() {
    return new TreeSet<>(System.getProperties().stringPropertyNames()).toString();
  }

  public static String libraries() {
    Set<String> visible = new TreeSet<>();
    String[] resources = {
      "org/redisson/Redisson.class",
      "io/netty/util/Version.class",
      "net/bytebuddy/ByteBuddy.class",
      "org/mvel2/MVEL.class",
      "org/yaml/snakeyaml/Yaml.class",
      "META-INF/services/org.slf4j.spi.SLF4JServiceProvider",
      "dev/lockweave/LockException.class",
      "dev/lockweave/boot/Boot.class"
    };
    for (String resource : resources) {
      if (ClassLoader.getSystemResource(resource) != null) {
        visible.add(resource);
      }
    }
    return visible.toString();
  }

  public static String logManager() {
    System.setProperty("java.util.logging.manager", OwnLogManager.class.getName());
    return java.util.logging.LogManager.getLogManager().getClass().getSimpleName();
  }

  public static class OwnLogManager extends java.util.logging.LogManager {}
}
