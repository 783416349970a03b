package dev.lockweave.instrument;

import dev.lockweave.host.StackSpaceCheck;
import dev.lockweave.instrument.match.MatchCriteria;
import dev.lockweave.instrument.match.MatchedMethod;
import dev.lockweave.instrument.match.OverriddenMethods;
import dev.lockweave.rules.RuleMode;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Weaves the selected methods of the classes that {@link Proxy} generates. All proxies of an
 * interface share one class, so {@link ProxyMethod} decides for each call whether it is locked.
 */
final class ProxyClasses {
  private ProxyClasses() {}

  static boolean isProxyClass(Class<?> type) {
    return type.getSuperclass() == Proxy.class;
  }

  /** Returns null if there is nothing to weave. */
  static byte @Nullable [] weave(
      LoaderState loader,
      String name,
      List<String> supertypes,
      byte[] classFile,
      List<WeavingPlan> plans) {
    Set<String> ids = new HashSet<>();
    for (WeavingPlan plan : plans) {
      ids.addAll(idsToWeave(loader, name, supertypes, plan.criteria()));
    }
    byte[] woven = null;
    if (!ids.isEmpty()) {
      StackSpaceCheck.requireForWeaving();
      woven = AdviceWeaver.weave(classFile, ids);
    }
    loader.setWovenMethods(name, ids);
    return woven;
  }

  /** Weaves the proxy classes that are loaded, and refuses the plan if one cannot be woven. */
  static void weaveLoaded(
      Instrumentation instrumentation, LoaderRegistry loaders, WeavingPlan plan) {
    List<Class<?>> unwoven = new ArrayList<>();
    for (Class<?> type : loaded(instrumentation)) {
      if (!isWovenFor(loaders.of(type), type, plan)) {
        unwoven.add(type);
      }
    }
    LoadedClasses.retransform(
        instrumentation,
        unwoven,
        (type, failure) -> {
          loaders.of(type).setWovenMethods(type.getName(), Collections.emptySet());
          plan.refuse(WeavingException.reasons(type.getName(), failure));
        });
    for (Class<?> type : unwoven) {
      if (!isWovenFor(loaders.of(type), type, plan)) {
        plan.refuse(
            Collections.singleton("A proxy of " + interfaceNames(type) + " could not be woven."));
      }
    }
  }

  static List<Class<?>> loaded(Instrumentation instrumentation) {
    List<Class<?>> loaded = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (isProxyClass(type)
          && !LoadedClasses.isJdkOrAgentClass(type.getClassLoader(), type.getName())) {
        loaded.add(type);
      }
    }
    return loaded;
  }

  static boolean isWovenFor(LoaderState loader, Class<?> type, WeavingPlan plan) {
    return loader
        .wovenMethods(type.getName())
        .containsAll(idsToWeave(loader, type.getName(), interfaceNames(type), plan.criteria()));
  }

  static List<String> interfaceNames(Class<?> type) {
    List<String> names = new ArrayList<>();
    for (Class<?> implemented : type.getInterfaces()) {
      names.add(implemented.getName());
    }
    return names;
  }

  private static Set<String> idsToWeave(
      LoaderState loader, String name, List<String> supertypes, MatchCriteria criteria) {
    Set<String> ids = new HashSet<>();
    for (Map.Entry<String, MatchedMethod> selected :
        OverriddenMethods.of(loader.matcher(criteria), supertypes).entrySet()) {
      MatchedMethod matched = selected.getValue();
      if (matched.hasRuleIn(RuleMode.ENFORCE) || matched.hasRuleIn(RuleMode.OBSERVE)) {
        ids.add(name + "." + selected.getKey());
      }
    }
    return ids;
  }
}
