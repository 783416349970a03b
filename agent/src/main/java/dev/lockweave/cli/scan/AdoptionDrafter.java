package dev.lockweave.cli.scan;

import dev.lockweave.adoption.AspectCollaborators;
import dev.lockweave.adoption.AspectInspector;
import dev.lockweave.bytecode.ClassIndex;
import dev.lockweave.bytecode.Instruction;
import dev.lockweave.bytecode.MethodCode;
import dev.lockweave.store.LockType;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Drafts the rule that takes over from an aspect. It must take the same key and give a busy caller
 * the same exception, so there is no rule where the aspect's code does not show those.
 */
final class AdoptionDrafter {
  private static final Pattern GET_LOCK = Pattern.compile("org/redisson/.*\\.getLock");

  private final ClassIndex index;
  private final ApplicationProperties properties;

  AdoptionDrafter(ClassIndex index, ApplicationProperties properties) {
    this.index = index;
    this.properties = properties;
  }

  Finding lock4j(Finding finding, AspectCollaborators collaborators) {
    AspectInspector.findLock4jPlugins(collaborators)
        .ifPresent(plugin -> finding.noRule("It is left to lock4j, because " + plugin + "."));
    Set<String> prefixes = properties.resolve("${lock4j.lock-key-prefix:lock4j}");
    Set<String> waits = properties.resolve("${lock4j.acquire-timeout:3000}");
    if (prefixes.size() != 1 || waits.size() != 1) {
      return finding.noRule("lock4j's settings depend on the profile or the environment.");
    }
    if (index.declaration("com/baomidou/lock/executor/RedisTemplateLockExecutor").isPresent()
        || index.declaration("com/baomidou/lock/executor/ZookeeperLockExecutor").isPresent()) {
      if (!properties.resolve("${lock4j.primary-executor}").toString().contains("Redisson")) {
        return finding.noRule(
            "lock4j may not be on its Redisson executor, whose locks the agent takes.");
      }
    }
    return finding
        .note("Methods that keep their lock, or plug in code of their own, are left to lock4j.")
        .set("replaces", "com.baomidou.lock.aop.LockInterceptor#invoke")
        .set(
            "exact-key",
            prefixes.iterator().next().replace("{", "{{")
                + ":{blank(name) ? className + methodName : name}#{join('.', spelText(keys))}")
        .set("wait", "{acquireTimeout < 0 ? " + waits.iterator().next() + " : acquireTimeout}ms")
        .set("lease", "{duration(expire, 'MILLISECONDS')}")
        .set("on-busy", throwing("com.baomidou.lock.exception.LockFailureException"))
        .set("message", "request failed,please retry it.")
        .set(
            "mode",
            "{autoRelease && executor ~= 'com.baomidou.lock.executor.(Redisson)?LockExecutor'"
                + " && keyBuilderStrategy.startsWith('com.baomidou.lock.')"
                + " && failStrategy.startsWith('com.baomidou.lock.') ? 'observe' : 'off'}");
  }

  Finding homeMade(Finding finding, String annotation, MethodCode advice, AspectInspector aspect) {
    Optional<String> extraWork = aspect.behavior().whyNotReplacedBy(LockType.EXCLUSIVE);
    if (extraWork.isPresent()) {
      return finding.noRule(advice + " cannot be replaced, because " + extraWork.get() + ".");
    }
    String type = Type.getType(annotation).getInternalName();
    AspectTemplates templates = new AspectTemplates(index, type, aspect.instructions());
    List<Instruction> locks =
        aspect.instructions().stream()
            .filter(one -> one.calls(GET_LOCK))
            .collect(Collectors.toList());
    if (locks.size() != 1
        || aspect.instructions().stream().anyMatch(AdoptionDrafter::getsOtherLock)) {
      return finding.noRule(advice + " does not lock with one plain Redisson lock.");
    }
    Optional<String> key = templates.text(locks.get(0), 1);
    key = key.isPresent() ? key : usualKey(type, aspect);
    if (!key.isPresent()) {
      return finding.noRule(
          "How " + advice + " makes its key does not show. Write an 'exact-key'.");
    }
    finding
        .set("replaces", new ScannedMethod(advice.owner, advice.node, index).pattern())
        .set("exact-key", key.get())
        .note("The key is read from the aspect's code. Compare it with one in Redis.");
    if (key.get().contains(" + user ")) {
      finding.note("A method with no expr needs the top-level field 'user'.");
    }
    Instruction acquire = aspect.acquires().get(0);
    boolean complete =
        aspect.acquires().size() == 1
            && setTimes(finding, acquire, templates)
            && (neverBusy(acquire) || setBusyException(finding, acquire, aspect, templates));
    return complete
        ? finding
        : finding.noRule(
            "How long "
                + advice
                + " waits, or how it answers a busy caller, does not show. Its key is "
                + key.get());
  }

  private static boolean getsOtherLock(Instruction instruction) {
    MethodInsnNode call = instruction.call();
    return call != null
        && call.owner.startsWith("org/redisson/")
        && call.name.matches("get\\w+(Lock|Semaphore)");
  }

  /** Two widespread aspects choose among several keys. They are known by attributes and prefix. */
  private Optional<String> usualKey(String annotation, AspectInspector aspect) {
    if (hasShape(annotation, aspect, "REDISSON_LOCK:", "prefix", "expr")) {
      return Optional.of(
          "REDISSON_LOCK:{blank(prefix) ? 'DEFAULT' : prefix}:{expr.startsWith('#') ?"
              + " spel(expr) : blank(expr) ? className + '.' + methodName + ':' + user : expr}");
    } else if (hasShape(annotation, aspect, "prevent:", "key", "message")) {
      return Optional.of(
          "prevent:{className}:{methodName}:{blank(key) ?"
              + " eval('java.util.Arrays.hashCode(args)') : spel(key)}");
    }
    return Optional.empty();
  }

  private boolean hasShape(
      String annotation, AspectInspector aspect, String prefix, String... attributes) {
    Set<String> declared =
        index.hierarchy(annotation).stream()
            .flatMap(type -> type.methods.stream())
            .map(attribute -> attribute.name)
            .collect(Collectors.toSet());
    return declared.containsAll(Arrays.asList(attributes))
        && aspect.instructions().stream()
            .anyMatch(one -> AspectTemplates.literalText(one).startsWith(prefix));
  }

  private static boolean neverBusy(Instruction acquire) {
    return !((MethodInsnNode) acquire.node).name.startsWith("try");
  }

  /** A lease that does not show is left to be renewed, which never ends the lock early. */
  private static boolean setTimes(Finding finding, Instruction acquire, AspectTemplates templates) {
    int unit = acquire.operandCount() - 1;
    boolean hasLease = unit == (neverBusy(acquire) ? 2 : 3);
    Optional<String> wait =
        neverBusy(acquire)
            ? Optional.of("forever")
            : unit == 0 ? Optional.of("0") : templates.duration(acquire, 1, unit);
    wait.ifPresent(known -> finding.set("wait", known));
    if (hasLease) {
      templates.duration(acquire, unit - 1, unit).ifPresent(lease -> finding.set("lease", lease));
    }
    return wait.isPresent();
  }

  /** The one exception that the aspect creates and throws after it has tried the lock. */
  private static boolean setBusyException(
      Finding finding, Instruction acquire, AspectInspector aspect, AspectTemplates templates) {
    List<Instruction> all = aspect.instructions();
    List<Instruction> thrown =
        all.subList(all.indexOf(acquire), all.size()).stream()
            .filter(one -> one.opcode() == Opcodes.ATHROW)
            .filter(one -> !one.method.equals(acquire.method) || follows(acquire, one))
            .flatMap(one -> one.sources(0).stream())
            .filter(one -> one.newClass() != null)
            .collect(Collectors.toList());
    if (thrown.size() != 1) {
      return false;
    }
    Instruction constructor = thrown.get(0).callsOnIt().get(0);
    String descriptor = ((MethodInsnNode) constructor.node).desc;
    finding.set(
        "on-busy", throwing(ScannedMethod.className(String.valueOf(thrown.get(0).newClass()))));
    if (descriptor.equals("(Ljava/lang/String;)V")) {
      Optional<String> message = templates.constantText(constructor, 1);
      message.ifPresent(known -> finding.set("message", known));
      if (!message.isPresent()) {
        finding.note(
            "The aspect builds its message during the call. Set a 'message' in its place.");
      }
      return true;
    }
    return descriptor.equals("()V");
  }

  /** Leaves out the handlers of exceptions, such as that for an interrupted wait. */
  private static boolean follows(Instruction first, Instruction second) {
    return first.method.reaches(first.node, second.node, null, false);
  }

  private static Object throwing(String exception) {
    return Collections.singletonMap("throw", exception);
  }
}
