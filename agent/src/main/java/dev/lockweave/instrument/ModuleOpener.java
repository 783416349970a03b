package dev.lockweave.instrument;

import static java.util.Collections.emptyMap;
import static java.util.Collections.emptySet;
import static java.util.Collections.singleton;
import static java.util.Collections.singletonMap;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Opens packages of named modules to the agent alone. Java 8's API has no modules, hence the
 * reflection.
 */
final class ModuleOpener {
  private final Instrumentation instrumentation;
  private final Method getModule;
  private final Method isOpen;
  private final Method redefineModule;
  private final Object agentModule;
  private final Set<String> openedJdkPackages = ConcurrentHashMap.newKeySet();

  ModuleOpener(Instrumentation instrumentation) throws ReflectiveOperationException {
    this.instrumentation = instrumentation;
    getModule = Class.class.getMethod("getModule");
    Class<?> module = getModule.getReturnType();
    isOpen = module.getMethod("isOpen", String.class, module);
    redefineModule =
        Instrumentation.class.getMethod(
            "redefineModule", module, Set.class, Map.class, Map.class, Set.class, Map.class);
    agentModule = getModule.invoke(ModuleOpener.class);
  }

  void open(Class<?> type) {
    if (type.isArray() || type.isPrimitive()) {
      return;
    }
    String name = type.getName().substring(0, Math.max(0, type.getName().lastIndexOf('.')));
    try {
      Object module = getModule.invoke(type);
      // Up to Java 15 the JDK's packages count as open, but print a warning until they are opened.
      boolean isJdkClass = type.getClassLoader() == null;
      if (isJdkClass
          ? !openedJdkPackages.contains(name)
          : !(Boolean) isOpen.invoke(module, name, agentModule)) {
        Map<String, Set<Object>> opens = singletonMap(name, singleton(agentModule));
        redefineModule.invoke(
            instrumentation, module, emptySet(), emptyMap(), opens, emptySet(), emptyMap());
        if (isJdkClass) {
          openedJdkPackages.add(name);
        }
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot open package " + name + " to the agent", e);
    }
  }
}
