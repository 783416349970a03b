package dev.lockweave.instrument;

import dev.lockweave.host.Log;
import dev.lockweave.instrument.match.ClassMatch;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/** Brings the classes that are already loaded into line with a plan. */
final class LoadedClassScan {
  /** Why a selected method of a loaded class cannot be woven. */
  final Set<String> faults = new LinkedHashSet<>();

  /** The classes that have a selected method which is not woven. */
  final List<Class<?>> lacking = new ArrayList<>();

  /** The classes that have a woven method which is not selected. */
  final List<Class<?>> surplus = new ArrayList<>();

  private final Instrumentation instrumentation;
  private final LoaderRegistry domains;

  LoadedClassScan(Instrumentation instrumentation, LoaderRegistry domains) {
    this.instrumentation = instrumentation;
    this.domains = domains;
  }

  LoadedClassScan survey(WeavingPlan plan) {
    List<Class<?>> loaded = LoaderRegistry.loaded(instrumentation);
    loaded.forEach(type -> domains.of(type).define(type.getName()));
    // The only way to the bytes of a class whose loader does not serve them.
    List<Class<?>> unreadable = new ArrayList<>(loaded);
    unreadable.removeIf(
        type -> plan.selector(domains.of(type)).catalog().header(type.getName()) != null);
    retransform(unreadable, (type, failure) -> {});

    Map<Class<?>, ClassMatch> selections = new HashMap<>();
    for (Class<?> type : loaded) {
      ClassMatch selection = plan.selector(domains.of(type)).select(type.getName());
      selections.put(type, selection);
      plan.admit(type.getName(), selection);
      faults.addAll(selection.faults());
    }
    selections.forEach(
        (type, selection) -> {
          Set<String> wanted = plan.wanted(type.getName(), selection);
          Set<String> woven = domains.of(type).woven(type.getName());
          if (!woven.containsAll(wanted)) {
            lacking.add(type);
          } else if (!wanted.containsAll(woven)) {
            surplus.add(type);
          }
        });
    return this;
  }

  void weaveLacking() {
    Map<Class<?>, Set<String>> before = new HashMap<>();
    lacking.forEach(type -> before.put(type, domains.of(type).woven(type.getName())));
    retransform(
        lacking,
        (type, failure) -> {
          // A class whose initializer has failed cannot be redefined, and neither can it run.
          if (!(failure instanceof InternalError
              && String.valueOf(failure.getMessage()).contains("invalid class"))) {
            domains
                .of(type)
                .setWoven(type.getName(), before.getOrDefault(type, Collections.emptySet()));
            faults.addAll(WeavingException.reasons(type.getName(), failure));
          }
        });
  }

  /** Woven code that no rule selects does nothing, so a class that keeps it comes to no harm. */
  void unweave(List<Class<?>> classes) {
    retransform(
        classes,
        (type, failure) -> Log.debug("Could not restore " + type.getName() + ": " + failure));
  }

  /** All at once, which stops the application once; one at a time to find those that fail. */
  private void retransform(List<Class<?>> classes, BiConsumer<Class<?>, Throwable> onFailure) {
    try {
      if (!classes.isEmpty()) {
        instrumentation.retransformClasses(classes.toArray(new Class<?>[0]));
      }
    } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError failure) {
      if (classes.size() == 1) {
        onFailure.accept(classes.get(0), failure);
      } else {
        retransform(classes.subList(0, classes.size() / 2), onFailure);
        retransform(classes.subList(classes.size() / 2, classes.size()), onFailure);
      }
    }
  }
}
