package dev.lockweave.discovery.weaving;

import dev.lockweave.bytecode.ClassNames;
import dev.lockweave.bytecode.RootPackages;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells the application's own classes from those of frameworks, drivers and servers, by name. */
public final class ApplicationPackages implements Predicate<String> {
  /** Where builds, wars and Spring Boot jars keep the application's own classes. */
  private static final Pattern CLASSES_FOLDER = Pattern.compile("/classes[/!]*$");

  private final List<String> chosen;
  private final Set<String> inClassesFolders = ConcurrentHashMap.newKeySet();

  /**
   * With no packages given, every class that is not a well-known library's is the application's.
   */
  public ApplicationPackages(List<String> chosen) {
    this.chosen = chosen;
  }

  /** An application may have a library's prefix, as {@code org.mybatis.jpetstore} does. */
  void noteLocation(String className, @Nullable ProtectionDomain domain) {
    CodeSource source = domain == null ? null : domain.getCodeSource();
    if (source != null && CLASSES_FOLDER.matcher(String.valueOf(source.getLocation())).find()) {
      inClassesFolders.add(ClassNames.packageOf(className));
    }
  }

  @Override
  public boolean test(String className) {
    if (className.startsWith("[") || className.startsWith("dev.lockweave.")) {
      return false;
    }
    if (!chosen.isEmpty()) {
      return chosen.stream().anyMatch(name -> className.startsWith(name + "."));
    }
    return !RootPackages.isFramework(className)
        || className.startsWith("org.apache.jsp.")
        || inClassesFolders.contains(ClassNames.packageOf(className));
  }
}
