package dev.lockweave.transaction;

import dev.lockweave.hook.MethodHook;
import java.util.ArrayList;
import java.util.List;

/**
 * Lists the library methods through which transactions and sessions are followed. Their handlers
 * are enum constants and not lambdas, so that the agent's start loads no class for an absent
 * library.
 */
public final class LibraryHooks {
  private final List<MethodHook> hooks = new ArrayList<>();

  private LibraryHooks() {}

  public static List<MethodHook> all() {
    LibraryHooks list = new LibraryHooks();
    JdbcHook.addTo(list);
    TransactionManagerHook.addTo(list);
    XaHook.addTo(list);
    OrmHook.addTo(list);
    return list.hooks;
  }

  /** Hooks each of the methods in each of the classes. Both lists are separated by spaces. */
  @SuppressWarnings("StringSplitter")
  void add(
      MethodHook.EntryHandler handler, String classes, String methods, String... exceptPackages) {
    for (String type : classes.split(" ")) {
      for (String method : methods.split(" ")) {
        hooks.add(MethodHook.of(type + '#' + method, handler, exceptPackages));
      }
    }
  }
}
