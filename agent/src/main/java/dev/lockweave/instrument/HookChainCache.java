package dev.lockweave.instrument;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * A shortcut to the chains that consist of hooks alone. Every JDBC statement and every transaction
 * of the application passes through several of those, and this finds one in less time than {@link
 * InterceptorChains} takes. A chain with rules leads to the application's classes, so it must not
 * be kept here.
 */
final class HookChainCache {
  private static final int SLOTS = 1024;

  private final InterceptorChains chains;

  /** Threads race for the slots. That is safe, because an entry seen half built is a miss. */
  private final @Nullable CachedChain[] slots = new CachedChain[SLOTS];

  HookChainCache(InterceptorChains chains) {
    this.chains = chains;
  }

  @SuppressWarnings("ReferenceEquality") // An id is a constant of the woven class.
  InterceptorChain forCall(
      Class<?> owner, String id, @Nullable Object self, @Nullable Object[] args) {
    Class<?> receiver = self == null ? owner : self.getClass();
    int slot = (id.hashCode() ^ receiver.hashCode()) & (SLOTS - 1);
    CachedChain cached = slots[slot];
    if (cached != null && cached.id == id && cached.get() == receiver) {
      return cached.chain;
    }
    InterceptorChain chain = chains.forCall(owner, id, self, args);
    // A slot in use is not taken over, or two methods could displace each other in every call.
    if (chain.hasOnlyHooks() && (cached == null || cached.get() == null)) {
      slots[slot] = new CachedChain(receiver, id, chain);
    }
    return chain;
  }

  private static final class CachedChain extends WeakReference<Class<?>> {
    final String id;
    final InterceptorChain chain;

    CachedChain(Class<?> receiver, String id, InterceptorChain chain) {
      super(receiver);
      this.id = id;
      this.chain = chain;
    }
  }
}
