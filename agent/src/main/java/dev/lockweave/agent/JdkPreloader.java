package dev.lockweave.agent;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.host.Log;
import dev.lockweave.store.StoreSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.security.NoSuchAlgorithmException;
import java.time.ZoneId;
import java.util.TimeZone;
import java.util.UUID;
import javax.crypto.Mac;

/**
 * Initialises the parts of the JDK that the store is about to use in the background, and that open
 * a file when they are first used. If the application had no file descriptor left at that moment,
 * they would stay broken for the life of the JVM, for the application too.
 */
final class JdkPreloader {
  /** A machine that is short of entropy must not hold up the application's start for long. */
  private static final long MAX_WAIT_MILLIS = 2000;

  private final Thread thread =
      DaemonThreads.named("preload").newThread(DaemonThreads.ignoringErrors(JdkPreloader::preload));

  private JdkPreloader() {}

  /** Works on another thread, while the rules are read. */
  static JdkPreloader start() {
    JdkPreloader preloader = new JdkPreloader();
    preloader.thread.start();
    return preloader;
  }

  void finish(StoreSettings.StoreKind store) {
    if (store == StoreSettings.StoreKind.JDBC) {
      preloadForDrivers();
    }
    try {
      thread.join(MAX_WAIT_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @SuppressWarnings({"ReturnValueIgnored", "CheckReturnValue"}) // The calls initialise classes.
  private static void preload() {
    try (Selector selector = Selector.open();
        SocketChannel socket = SocketChannel.open()) {
      selector.selectNow();
      socket.supportedOptions();
      InetAddress.getLoopbackAddress();
    } catch (IOException e) {
      Log.debug("No socket could be opened: " + e.getMessage());
    }
    UUID.randomUUID();
  }

  /** Drivers read the time zone tables, and the cryptography policy when they log in. */
  @SuppressWarnings({"ReturnValueIgnored", "CheckReturnValue"})
  private static void preloadForDrivers() {
    TimeZone.getAvailableIDs();
    ZoneId.getAvailableZoneIds();
    try {
      Mac.getInstance("HmacSHA256");
    } catch (NoSuchAlgorithmException e) {
      Log.debug("This JVM has no HmacSHA256.");
    }
  }
}
