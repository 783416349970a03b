package dev.lockweave.cli.scan;

import dev.lockweave.cli.application.ApplicationClasses;
import dev.lockweave.cli.application.ClassFile;
import dev.lockweave.cli.scan.ValueOrigin.Kind;
import dev.lockweave.text.Printable;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** An application's scheduled jobs, and their periods where the code shows them. */
public final class ScheduledJobs {
  static final String TIMER = "java/util/Timer";
  private static final String QUARTZ = "(Lorg/quartz/JobExecutionContext;)V";

  private final List<ClassFile> schedulers;
  private final ClassIndex classIndex;

  /** By the task's class; empty where it is scheduled in a way that shows no single period. */
  private @Nullable Map<String, Optional<Duration>> timers;

  /** Looks in {@code schedulers} for the calls that give a timer its tasks. */
  public ScheduledJobs(ApplicationClasses application, List<ClassFile> schedulers) {
    this(new ClassIndex(application), schedulers);
  }

  ScheduledJobs(ClassIndex classIndex, List<ClassFile> schedulers) {
    this.classIndex = classIndex;
    this.schedulers = schedulers;
  }

  /** The least time between two runs of a method, if it is a job with a visible schedule. */
  public Optional<Duration> period(String className, String name, String descriptor) {
    return classIndex
        .declaration(className)
        .flatMap(
            type ->
                type.methods.stream()
                    .filter(node -> node.name.equals(name) && node.desc.equals(descriptor))
                    .findFirst()
                    .flatMap(node -> period(new ScannedMethod(type, node, classIndex))));
  }

  static boolean isQuartz(String name, String descriptor) {
    return descriptor.equals(QUARTZ) && (name.equals("execute") || name.equals("executeInternal"));
  }

  static boolean isTimerTask(ClassIndex classIndex, String owner, String name, String descriptor) {
    return name.equals("run")
        && descriptor.equals("()V")
        && classIndex.isSubclassOf(owner, "java/util/TimerTask");
  }

  Optional<Finding> in(ScannedMethod method) {
    String kind = schedule(method).map(ScheduleAnnotations::describe).orElse(null);
    if (isQuartz(method.node.name, method.node.desc)) {
      kind = "Quartz";
    } else if (isTimerTask(classIndex, method.owner.name, method.node.name, method.node.desc)) {
      kind = "TimerTask";
    }
    if (kind == null || method.is(Opcodes.ACC_ABSTRACT)) {
      return Optional.empty();
    }
    Finding job = new Finding(method, "A " + kind + " job, which every node would run.");
    if ((method.owner.access & Opcodes.ACC_ABSTRACT) != 0) {
      job.set("key", "this.getClass().getName()").note("Each subclass is a job of its own.");
    }
    Optional<Duration> period = period(method).filter(time -> time.toMillis() >= 10);
    if (period.isPresent()) {
      job.set("type", "once").set("window", window(period.get()));
      job.note("The window is just under the period, " + Printable.duration(period.get()) + ".");
    } else {
      job.set("wait", 0).set("on-busy", "skip");
      job.note(
          "Its period does not show, so this rule only stops overlap. For one run a period, add"
              + " 'type: once' and a 'window' just under the period.");
    }
    if (!method.node.desc.endsWith(")V")) {
      job.note("It returns a value, so a skipped run may need on-busy: {return: ...}.");
    }
    InMemoryState.touchedBy(method, "")
        .ifPresent(
            fields ->
                job.warn(
                    "It uses state in memory: "
                        + fields
                        + ". If it keeps that fresh, every node must run it."));
    return Optional.of(job);
  }

  /** Nine tenths, rounded down to a unit of which there are at least nine. */
  private static String window(Duration period) {
    Duration window = period.dividedBy(10).multipliedBy(9);
    if (window.toHours() >= 9) {
      return window.toHours() + "h";
    } else if (window.toMinutes() >= 9) {
      return window.toMinutes() + "m";
    }
    return window.toMillis() >= 9000 ? window.toMillis() / 1000 + "s" : window.toMillis() + "ms";
  }

  private static Optional<AnnotationNode> schedule(ScannedMethod method) {
    return ScheduleAnnotations.annotations(method.node).stream()
        .filter(annotation -> ScheduleAnnotations.isSchedule(annotation.desc))
        .findFirst();
  }

  private Optional<Duration> period(ScannedMethod method) {
    return isTimerTask(classIndex, method.owner.name, method.node.name, method.node.desc)
        ? timers().getOrDefault(method.owner.name, Optional.empty())
        : schedule(method).flatMap(ScheduleAnnotations::period);
  }

  private synchronized Map<String, Optional<Duration>> timers() {
    if (timers == null) {
      Map<String, Optional<Duration>> found = new HashMap<>();
      for (ClassFile file : schedulers) {
        try {
          if (file.mentions(TIMER)) {
            findTimers(file.tree(), found);
          }
        } catch (IllegalArgumentException invalidClass) {
          // It shows no schedule; whoever reads it for its own sake reports it.
        }
      }
      timers = found;
    }
    return timers;
  }

  private void findTimers(ClassNode type, Map<String, Optional<Duration>> found) {
    for (MethodNode node : type.methods) {
      new ScannedMethod(type, node, classIndex)
          .forEachWithOperands(
              ScheduledJobs::repeats,
              (call, operands) ->
                  found.merge(
                      operands.get(1).text,
                      period(operands),
                      (one, other) -> one.equals(other) ? one : Optional.empty()));
    }
  }

  private static Optional<Duration> period(List<ValueOrigin> timerTaskDelayPeriod) {
    ValueOrigin period = timerTaskDelayPeriod.get(3);
    return period.kind == Kind.CONSTANT
        ? Optional.ofNullable(ScheduleAnnotations.duration(period.text, TimeUnit.MILLISECONDS))
        : Optional.empty();
  }

  private static boolean repeats(AbstractInsnNode instruction) {
    return instruction instanceof MethodInsnNode
        && ((MethodInsnNode) instruction).owner.equals(TIMER)
        && ((MethodInsnNode) instruction).desc.matches("\\(Ljava/util/TimerTask;(J|L.*;)J\\)V");
  }
}
