package dev.lockweave.instrument;

import dev.lockweave.bytecode.ClassNames;
import dev.lockweave.rules.MethodPattern;
import dev.lockweave.text.Spelling;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The names of the loaded classes, to explain why a pattern has matched none of their methods. */
final class LoadedClassNames {
  private final Map<String, List<String>> byPackage = new HashMap<>();
  private final Map<String, String> bySimpleName = new HashMap<>();

  LoadedClassNames(List<Class<?>> loaded) {
    for (Class<?> type : loaded) {
      String name = MethodPattern.dotted(type.getName());
      byPackage.computeIfAbsent(ClassNames.packageOf(name), absent -> new ArrayList<>()).add(name);
      bySimpleName.put(name.substring(ClassNames.packageOf(name).length()), name);
    }
  }

  String whyUnmatched(MethodPattern pattern) {
    if (pattern.hasClassWildcard()) {
      return "no loaded class has a method " + pattern + ".";
    }
    String name = MethodPattern.dotted(pattern.className);
    List<String> samePackage =
        byPackage.getOrDefault(ClassNames.packageOf(name), Collections.emptyList());
    if (samePackage.contains(name)) {
      return "there is no method " + pattern + ".";
    }
    String inOtherPackage = bySimpleName.get(name.substring(ClassNames.packageOf(name).length()));
    String suggestion = inOtherPackage != null ? inOtherPackage : nearest(name, samePackage);
    return "the class of "
        + pattern
        + " has not been loaded."
        + (suggestion == null ? "" : " Did you mean '" + suggestion + "'?");
  }

  private static @Nullable String nearest(String name, List<String> samePackage) {
    int start = ClassNames.packageOf(name).length();
    List<String> simple =
        samePackage.stream().map(each -> each.substring(start)).collect(Collectors.toList());
    return Spelling.nearest(name.substring(start), simple)
        .map(ClassNames.packageOf(name)::concat)
        .orElse(null);
  }
}
