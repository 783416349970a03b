package dev.lockweave.instrument;

import dev.lockweave.host.Supertypes;
import dev.lockweave.instrument.match.ClassMatch;
import dev.lockweave.instrument.match.MatchCriteria;
import dev.lockweave.instrument.match.MatchedMethod;
import dev.lockweave.instrument.match.MethodDeclaration;
import dev.lockweave.instrument.match.MethodMatcher;
import dev.lockweave.instrument.match.OverriddenMethods;
import dev.lockweave.invocation.LockedMethod;
import dev.lockweave.invocation.LockedMethodFactory;
import dev.lockweave.invocation.TargetMethod;
import dev.lockweave.rules.RuleMode;
import java.lang.reflect.Method;
import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/**
 * The {@link InterceptorChain} of each method under one plan. Chains are kept with the receiver's
 * class, so they pin no class loader, and an inherited method can be selected for one subclass
 * only.
 */
public final class InterceptorChains {
  private final LoaderRegistry loaders;
  private final Supplier<MatchCriteria> criteria;
  private final LockedMethodFactory factory;
  private final MatchReport report;
  private final Set<Class<?>> receivers =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  /**
   * The keys are {@link MethodDeclaration#id}s and {@link Method}s, that of a request paired with
   * its result.
   */
  private final ClassValue<ConcurrentMap<Object, InterceptorChain>> byReceiver =
      new ClassValue<ConcurrentMap<Object, InterceptorChain>>() {
        @Override
        protected ConcurrentMap<Object, InterceptorChain> computeValue(Class<?> receiver) {
          receivers.add(receiver);
          return new ConcurrentHashMap<>(4);
        }
      };

  /** The criteria come later, because they include hooks that use these chains. */
  InterceptorChains(
      LoaderRegistry loaders,
      Supplier<MatchCriteria> criteria,
      LockedMethodFactory factory,
      MatchReport report) {
    this.loaders = loaders;
    this.criteria = criteria;
    this.factory = factory;
    this.report = report;
  }

  /**
   * The rules that a call of {@code method} on an instance of {@code target} will meet in the woven
   * implementation, or null if there are none. The method may be an interface's or a bridge.
   */
  public @Nullable LockedMethod lockedMethod(Class<?> target, Method method) {
    InterceptorChain chain = byReceiver.get(target).get(method);
    return (chain != null ? chain : cache(target, method, ofImplementation(target, method)))
        .lockedMethod;
  }

  /** The same for an object, which may be a proxy that is itself the implementation. */
  @Nullable LockedMethod lockedMethodOf(Object target, Method method) {
    Class<?> type = target.getClass();
    if (!ProxyClasses.isProxyClass(type)) {
      return lockedMethod(type, method);
    }
    String id =
        MethodDeclaration.id(type.getName(), method.getName(), Type.getMethodDescriptor(method));
    return forCall(type, id, target, new Object[0]).lockedMethod;
  }

  /**
   * The rules for the request that an HTTP client sends for a method of its interface.
   *
   * @param result the type that sending the request gives, which need not be the method's
   */
  @Nullable LockedMethod lockedRequest(Class<?> client, Method method, Class<?> result) {
    Object key = new SimpleImmutableEntry<>(method, result);
    InterceptorChain chain = byReceiver.get(client).get(key);
    return (chain != null ? chain : cache(client, key, ofRequest(client, method, result)))
        .lockedMethod;
  }

  private InterceptorChain ofRequest(Class<?> client, Method method, Class<?> result) {
    MatchedMethod selected =
        overridden(client, method.getName() + Type.getMethodDescriptor(method));
    if (selected == null) {
      return InterceptorChain.EMPTY;
    }
    String descriptor =
        Type.getMethodDescriptor(Type.getType(result), Type.getArgumentTypes(method));
    TargetMethod target = new TargetMethod(client, method.getName(), descriptor, false);
    return new ProxyMethod(
            selected, Collections.singletonList(client), locked -> bind(target, locked), report)
        .chainFor(ProxyKind.HTTP_CLIENT);
  }

  private InterceptorChain ofProxy(Class<?> proxy, String id) {
    String signature = id.substring(proxy.getName().length() + 1);
    MatchedMethod selected = null;
    List<Class<?>> selecting = new ArrayList<>();
    for (Class<?> type : proxy.getInterfaces()) {
      MatchedMethod inInterface = overridden(type, signature);
      if (inInterface != null) {
        selected = plus(selected, inInterface);
        selecting.add(type);
      }
    }
    if (selected == null) {
      return InterceptorChain.EMPTY;
    }
    String owner = selected.method.owner;
    Class<?> declaring =
        Supertypes.of(proxy).stream()
            .filter(type -> type.getName().equals(owner))
            .findFirst()
            .orElse(selecting.get(0));
    ProxyMethod method =
        new ProxyMethod(
            selected,
            selecting,
            locked -> bind(proxy, declaring, locked.method.name, locked),
            report);
    return InterceptorChain.chosenBy(method::chainFor);
  }

  private @Nullable MatchedMethod overridden(Class<?> type, String signature) {
    return OverriddenMethods.of(matcher(type), Collections.singletonList(type.getName()))
        .get(signature);
  }

  InterceptorChain forCall(
      Class<?> owner, String id, @Nullable Object self, @Nullable Object[] args) {
    InterceptorChain chain = of(owner, id, self == null ? owner : self.getClass());
    if (chain.chooser != null && self != null) {
      return chain.chooser.apply(self);
    }
    Object receiver = chain.takesReceiverFirst ? args[0] : null;
    return receiver == null ? chain : of(owner, id, receiver.getClass());
  }

  private InterceptorChain of(Class<?> owner, String id, Class<?> receiver) {
    InterceptorChain chain = byReceiver.get(receiver).get(id);
    return chain != null ? chain : cache(receiver, id, build(owner, id, receiver));
  }

  private InterceptorChain cache(Class<?> receiver, Object key, InterceptorChain built) {
    InterceptorChain earlier = byReceiver.get(receiver).putIfAbsent(key, built);
    return earlier != null ? earlier : built;
  }

  private InterceptorChain build(Class<?> owner, String id, Class<?> receiver) {
    if (ProxyClasses.isProxyClass(owner)) {
      return ofProxy(owner, id);
    }
    MethodReferenceWrapper wrapper = MethodReferenceWrapper.of(owner);
    if (wrapper != null) {
      return ofMethodReference(owner, wrapper.owner, wrapper.referenceId);
    }
    // Where AspectJ has moved a body, the rules of its method apply to the body and not the method.
    Map<String, MethodDeclaration> movedBodies = loaders.of(owner).movedBodies(owner.getName());
    String declaredId =
        movedBodies.entrySet().stream()
            .filter(moved -> moved.getValue().id.equals(id))
            .map(Map.Entry::getKey)
            .findAny()
            .orElse(id);
    MatchedMethod bySubtypes = selectedBySubtypes(owner, declaredId, receiver);
    if (bySubtypes == null && receiver != owner) {
      return of(owner, id, owner);
    }
    MatchedMethod matched = plus(match(owner).method(declaredId), bySubtypes);
    MethodDeclaration body = movedBodies.get(declaredId);
    if (body != null && !declaredId.equals(id)) {
      LockedMethod locked =
          matched == null ? null : bind(owner, owner, body.name, matched.movedTo(body));
      return new InterceptorChain(
          locked, Collections.emptyList(), false, takesReceiverFirst(body, declaredId));
    }
    if (matched == null) {
      return InterceptorChain.EMPTY;
    }
    MethodDeclaration method = matched.method;
    LockedMethod locked = body == null ? bind(owner, owner, method.name, matched) : null;
    return new InterceptorChain(
        locked, matched.hooks(), MethodDeclaration.isSuspend(method.descriptor), false);
  }

  private InterceptorChain ofMethodReference(Class<?> wrapper, Class<?> source, String id) {
    ClassMatch match = match(source);
    String name = WrapperClassGenerator.WOVEN_METHOD;
    InterceptorChain all = InterceptorChain.of(bind(wrapper, source, name, match.method(id)));
    if (!match.sharesRulesWithTarget(id)) {
      return all;
    }
    InterceptorChain own =
        InterceptorChain.of(bind(wrapper, source, name, match.withoutRulesOfTarget(id)));
    return InterceptorChain.chosenBy(
        self -> MethodReferenceWrapper.isTargetWoven(self) ? own : all);
  }

  private static boolean takesReceiverFirst(MethodDeclaration body, String declaredId) {
    String owner = "(L" + body.owner.replace('.', '/') + ";";
    return body.descriptor.startsWith(
        owner + declaredId.substring(declaredId.indexOf('(') + 1, declaredId.indexOf(')')));
  }

  /** What the receiver's other types select in a method that they inherit from its owner. */
  private @Nullable MatchedMethod selectedBySubtypes(Class<?> owner, String id, Class<?> receiver) {
    List<Class<?>> types = new ArrayList<>(Supertypes.of(receiver));
    Collections.reverse(types);
    MatchedMethod matched = null;
    for (Class<?> type : types) {
      matched =
          type == owner || LoadedClasses.isProxy(type)
              ? matched
              : plus(matched, match(type).method(id));
    }
    return matched;
  }

  private static @Nullable MatchedMethod plus(
      @Nullable MatchedMethod first, @Nullable MatchedMethod second) {
    return first == null ? second : second == null ? first : first.plus(second);
  }

  private @Nullable LockedMethod bind(
      Class<?> owner, Class<?> source, String name, @Nullable MatchedMethod matched) {
    return matched == null
        ? null
        : bind(
            new TargetMethod(
                owner, source, name, matched.method.descriptor, matched.method.isStatic()),
            matched);
  }

  /** Null unless a rule is enforced or observed on the method. */
  private @Nullable LockedMethod bind(TargetMethod target, MatchedMethod matched) {
    return matched.hasRuleIn(RuleMode.ENFORCE) || matched.hasRuleIn(RuleMode.OBSERVE)
        ? factory.of(target, matched.matches())
        : null;
  }

  private InterceptorChain ofImplementation(Class<?> target, Method called) {
    List<Class<?>> types = Supertypes.of(target);
    if (types.stream().allMatch(type -> match(type).methods().isEmpty())) {
      return InterceptorChain.EMPTY;
    }
    Class<?> real = LoadedClasses.withoutProxies(target);
    MethodDeclaration implementation =
        matcher(real)
            .implementation(
                LoadedClasses.nameInFile(real), called.getName(), Type.getMethodDescriptor(called));
    for (Class<?> type : types) {
      if (implementation != null && LoadedClasses.nameInFile(type).equals(implementation.owner)) {
        return of(type, implementation.id, target);
      }
    }
    return InterceptorChain.EMPTY;
  }

  private ClassMatch match(Class<?> type) {
    return loaders.match(type, criteria.get());
  }

  private MethodMatcher matcher(Class<?> type) {
    return loaders.matcher(type, criteria.get());
  }

  /** A class holds its values strongly, and a hook may lead from them back to this object. */
  void clear() {
    new ArrayList<>(receivers).forEach(byReceiver::remove);
  }
}
