package dev.lockweave.instrument;

import dev.lockweave.host.Privileged;
import dev.lockweave.transaction.OpenTransactions;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/** Meets each class as the JVM defines it, and weaves it for the current plan and for the next. */
final class LockTransformer implements ClassFileTransformer {
  private final LoaderRegistry domains;
  private final InheritedMethodWeaver lender;
  private final LogOnce notices;
  private final Runnable sweepSoon;

  /** Replaced as a whole, so that no class is woven for half of a change. */
  private volatile Plans plans = new Plans(null, null);

  LockTransformer(
      LoaderRegistry domains, InheritedMethodWeaver lender, LogOnce notices, Runnable sweepSoon) {
    this.domains = domains;
    this.lender = lender;
    this.notices = notices;
    this.sweepSoon = sweepSoon;
    // Loads what the first test needs, which could not be loaded from inside that test.
    LoaderRegistry.isForeign(null, "");
    OpenTransactions.notice("", null);
  }

  void follow(@Nullable WeavingPlan current, @Nullable WeavingPlan next) {
    plans = new Plans(current, next);
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain protection,
      byte[] classFile) {
    // A loader need not give the name; the JDK's own classes without one are lambda forms.
    if (name == null
        ? loader == null || LoaderRegistry.isForeign(loader, "")
        : LoaderRegistry.isForeign(loader, name.replace('/', '.'))) {
      return null;
    }
    if (LoaderRegistry.isDefiningAgentClass()) {
      sweepSoon.run();
      return null;
    }
    return Privileged.isNeeded()
        ? Privileged.call(() -> weave(loader, name, redefined != null, classFile))
        : weave(loader, name, redefined != null, classFile);
  }

  private byte @Nullable [] weave(
      @Nullable ClassLoader loader, @Nullable String name, boolean redefined, byte[] classFile) {
    if (name != null) {
      OpenTransactions.notice(name.replace('/', '.'), loader);
    }
    Plans now = plans;
    ClassTransformation arrival =
        new ClassTransformation(domains.of(loader), classFile, redefined, lender);
    try {
      if (now.next != null) {
        try {
          return arrival.weave(now.both());
        } catch (Throwable failure) {
          now.next.objections.addAll(WeavingException.reasons(arrival.name(), failure));
        }
      }
      return now.current == null ? null : arrival.weave(Collections.singletonList(now.current));
    } catch (Throwable failure) {
      // The JVM would swallow an exception, and load the class without its locks.
      WeavingException.reasons(arrival.name(), failure).forEach(notices::error);
      notices.error("Refused to load " + arrival.name() + ": it would run without its lock.");
      return unloadable();
    } finally {
      if (domains.calledLoader.getAndSet(false)) {
        sweepSoon.run();
      }
    }
  }

  /** A class whose illegal name the JVM quotes in the error that the application gets. */
  private static byte[] unloadable() {
    ClassWriter writer = new ClassWriter(0);
    String name = "Lockweave cannot lock a method of this class; its log says why";
    writer.visit(Opcodes.V1_8, Opcodes.ACC_PUBLIC, name, null, "java/lang/Object", null);
    return writer.toByteArray();
  }

  private static final class Plans {
    final @Nullable WeavingPlan current;
    final @Nullable WeavingPlan next;

    Plans(@Nullable WeavingPlan current, @Nullable WeavingPlan next) {
      this.current = current;
      this.next = next;
    }

    List<WeavingPlan> both() {
      List<WeavingPlan> both = new ArrayList<>(Arrays.asList(current, next));
      both.removeIf(Objects::isNull);
      return both;
    }
  }
}
