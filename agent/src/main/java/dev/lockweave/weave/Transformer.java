package dev.lockweave.weave;

import dev.lockweave.scope.Transactions;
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
final class Transformer implements ClassFileTransformer {
  private final Domains domains;
  private final Lender lender;
  private final Notices notices;
  private final Runnable sweepSoon;

  /** Replaced as a whole, so that no class is woven for half of a change. */
  private volatile Plans plans = new Plans(null, null);

  Transformer(Domains domains, Lender lender, Notices notices, Runnable sweepSoon) {
    this.domains = domains;
    this.lender = lender;
    this.notices = notices;
    this.sweepSoon = sweepSoon;
    // Loads what the first test needs, which could not be loaded from inside that test.
    Domains.isForeign(null, "");
    Transactions.notice("", null);
  }

  void follow(@Nullable Plan current, @Nullable Plan next) {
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
        ? loader == null || Domains.isForeign(loader, "")
        : Domains.isForeign(loader, name.replace('/', '.'))) {
      return null;
    }
    if (Domains.isDefiningAgentClass()) {
      sweepSoon.run();
      return null;
    }
    if (name != null) {
      Transactions.notice(name.replace('/', '.'), loader);
    }
    Plans now = plans;
    Arrival arrival = new Arrival(domains.of(loader), classFile, redefined != null, lender);
    try {
      if (now.next != null) {
        try {
          return arrival.weave(now.both());
        } catch (Throwable failure) {
          now.next.objections.addAll(Refused.reasons(arrival.name(), failure));
        }
      }
      return now.current == null ? null : arrival.weave(Collections.singletonList(now.current));
    } catch (Throwable failure) {
      // The JVM would swallow an exception, and load the class without its locks.
      Refused.reasons(arrival.name(), failure).forEach(notices::error);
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
    final @Nullable Plan current;
    final @Nullable Plan next;

    Plans(@Nullable Plan current, @Nullable Plan next) {
      this.current = current;
      this.next = next;
    }

    List<Plan> both() {
      List<Plan> both = new ArrayList<>(Arrays.asList(current, next));
      both.removeIf(Objects::isNull);
      return both;
    }
  }
}
