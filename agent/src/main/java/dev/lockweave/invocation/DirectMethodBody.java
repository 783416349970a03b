package dev.lockweave.invocation;

import dev.lockweave.host.ReflectiveAccess;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/** Calls exactly the selected method. Reflection would turn a {@code super} call into a loop. */
final class DirectMethodBody implements MethodBody {
  private final TargetMethod target;
  private volatile @Nullable MethodHandle handle;

  DirectMethodBody(TargetMethod target) {
    this.target = target;
  }

  @Override
  public @Nullable Object run(@Nullable Object self, @Nullable Object[] args) throws Throwable {
    MethodHandle known = handle;
    if (known == null) {
      known = find();
      handle = known;
    }
    return known.invoke(self, args);
  }

  private MethodHandle find() throws ReflectiveOperationException {
    Class<?> owner = target.type;
    MethodType type =
        MethodType.fromMethodDescriptorString(target.descriptor, owner.getClassLoader());
    MethodHandles.Lookup lookup = privateLookupIn(owner);
    MethodHandle method =
        target.isStatic
            ? MethodHandles.dropArguments(
                lookup.findStatic(owner, target.name, type).asFixedArity(), 0, Object.class)
            : lookup.findSpecial(owner, target.name, type, owner).asFixedArity();
    return method.asSpreader(Object[].class, type.parameterCount());
  }

  private static MethodHandles.Lookup privateLookupIn(Class<?> owner)
      throws ReflectiveOperationException {
    ReflectiveAccess.open(owner);
    try {
      return (MethodHandles.Lookup)
          MethodHandles.class
              .getMethod("privateLookupIn", Class.class, MethodHandles.Lookup.class)
              .invoke(null, owner, MethodHandles.lookup());
    } catch (NoSuchMethodException java8) {
      return ReflectiveAccess.to(MethodHandles.Lookup.class.getDeclaredConstructor(Class.class))
          .newInstance(owner);
    }
  }
}
