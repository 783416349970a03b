package dev.lockweave.instrument;

import dev.lockweave.instrument.match.ClassMatch;
import dev.lockweave.instrument.match.JdkClasses;
import dev.lockweave.instrument.match.MatchCriteria;
import dev.lockweave.instrument.match.MethodMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** The {@link LoaderState} of each class loader of the application. */
final class LoaderRegistry {
  private final Map<ClassLoader, LoaderState> byLoader = new WeakHashMap<>();

  synchronized LoaderState of(@Nullable ClassLoader loader) {
    return byLoader.computeIfAbsent(
        loader == null ? JdkClasses.PLATFORM_LOADER : loader, key -> new LoaderState(key, this));
  }

  LoaderState of(Class<?> type) {
    return of(type.getClassLoader());
  }

  MethodMatcher matcher(Class<?> type, MatchCriteria criteria) {
    return HiddenClassFile.isApplicationClass(type)
        ? HiddenClassFile.of(type).matcher(of(type), criteria)
        : of(type).matcher(criteria);
  }

  ClassMatch match(Class<?> type, MatchCriteria criteria) {
    return matcher(type, criteria).match(LoadedClasses.nameInFile(type));
  }

  synchronized List<LoaderState> all() {
    return new ArrayList<>(byLoader.values());
  }

  /** The loader that has defined a class, preferring an ancestor of the one that asks. */
  synchronized @Nullable LoaderState definerOf(String className, @Nullable ClassLoader asking) {
    for (ClassLoader ancestor = asking; ancestor != null; ancestor = ancestor.getParent()) {
      LoaderState state = byLoader.get(ancestor);
      if (state != null && state.defines(className)) {
        return state;
      }
    }
    return byLoader.values().stream()
        .filter(state -> state.defines(className))
        .findFirst()
        .orElse(null);
  }
}
