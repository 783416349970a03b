package dev.lockweave.instrument.match;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;

/**
 * The methods of a class that the Scala compiler made. The bodies of {@code object Jobs} are in the
 * class {@code Jobs$}, and only Java callers use the static methods of {@code Jobs}.
 */
final class ScalaMethods implements SourceLanguage {
  /** The body of a value class's method, which takes the wrapped value first. */
  private static final String EXTENSION = "$extension";

  private static final Pattern SPECIALIZED = Pattern.compile("\\$mc[A-Z]+\\$sp$");
  private static final Pattern PACKAGE_OBJECT = Pattern.compile("(.+)\\.([^.]+\\$)?package\\$");

  /** A default argument, a local function, or the initializer of a lazy value or a trait. */
  private static final Pattern GENERATED =
      Pattern.compile(".+\\$(\\d+|lzycompute|lzyINIT\\d+)|\\$init\\$");

  private final String className;

  ScalaMethods(String className) {
    this.className = className;
  }

  @Override
  public SourceFunction functionOf(MethodReader method) {
    String unspecialized = SPECIALIZED.matcher(method.name).replaceFirst("");
    // A private method that an inner class calls is renamed to com$acme$Jobs$$run.
    int expansion = unspecialized.lastIndexOf("$$");
    String name = expansion > 0 ? unspecialized.substring(expansion + 2) : unspecialized;
    boolean isExtension = name.endsWith(EXTENSION) && method.parameterCount() > 0;
    if (isExtension) {
      name = name.substring(0, name.length() - EXTENSION.length());
    }
    SourceFunction function =
        SourceFunction.of(method, name, isExtension ? name : unspecialized, isExtension ? 1 : 0)
            .forwardingTo(forwardTarget(method));
    return !method.isSynthetic() && GENERATED.matcher(name).matches()
        ? function.as(SourceFunction.FunctionKind.GENERATED)
        : function;
  }

  private @Nullable Handle forwardTarget(MethodReader method) {
    String target = method.isStatic() ? method.name : method.name + EXTENSION;
    for (Handle call : method.calls) {
      if (call.getOwner().equals(companion()) && call.getName().equals(target)) {
        return call;
      }
    }
    return null;
  }

  @Override
  public List<String> aliases() {
    return aliasesOf(className);
  }

  static List<String> aliasesOf(String className) {
    List<String> aliases = new ArrayList<>();
    if (className.endsWith("$")) {
      aliases.add(className.substring(0, className.length() - 1));
      Matcher packageObject = PACKAGE_OBJECT.matcher(className);
      if (packageObject.matches()) {
        aliases.add(packageObject.group(1));
      }
    }
    return aliases;
  }

  @Override
  public String companion() {
    return className + "$";
  }
}
