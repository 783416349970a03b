package dev.lockweave.cli.scan;

import dev.lockweave.bytecode.AnnotationNodes;
import dev.lockweave.bytecode.ClassIndex;
import dev.lockweave.bytecode.Instruction;
import dev.lockweave.bytecode.MethodCode;
import dev.lockweave.cli.application.ApplicationClasses;
import dev.lockweave.instrument.match.LambdaExpression;
import dev.lockweave.instrument.match.LambdaExpressions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Finds the calls that give a repeating task to a timer, an executor or Spring's scheduler. */
final class SchedulerCalls {
  private static final int TASK = 1;
  private static final int MAX_HELPER_DEPTH = 2;

  /** Ends the search where a field is computed from itself. */
  private static final int MAX_PERIOD_DEPTH = 8;

  private static final Pattern SCHEDULER =
      Pattern.compile(
          "java/util/Timer|.*Scheduled(ThreadPoolExecutor|ExecutorService)"
              + "|org/springframework/scheduling/.*(TaskScheduler|ScheduledTaskRegistrar)");

  /** A call's name and descriptor. A timer's {@code schedule} repeats if it is given a period. */
  private static final Pattern REPEATS =
      Pattern.compile(
          "(schedule(AtFixedRate|WithFixedDelay)|add(Cron|FixedRate|FixedDelay|Trigger)Task)"
              + "\\(Ljava/(lang/Runnable|util/TimerTask);.*"
              + "|schedule\\(Ljava/util/TimerTask;(J|Ljava/util/Date;)J\\)V"
              + "|schedule\\(Ljava/lang/Runnable;L[\\w/]+/Trigger;\\).*");

  private static final Pattern DURATION_OF =
      Pattern.compile("java/time/Duration\\.of(Millis|Seconds|Minutes|Hours|Days)");
  private static final Pattern TO_MILLIS =
      Pattern.compile("java/(time/Duration|util/concurrent/TimeUnit)\\.toMillis");

  /** One task that one call schedules. */
  static final class RepeatingTask {
    /** With its callers, if it is in a helper that is given the task. */
    final Instruction call;

    /** A lambda, a new object or {@code this}. */
    final Instruction task;

    final Schedule schedule;

    RepeatingTask(Instruction call, Instruction task, Schedule schedule) {
      this.call = call;
      this.task = task;
      this.schedule = schedule;
    }

    /** How a rule names the task, if that is a lambda or a method reference. */
    Optional<String> lambdaPattern(ApplicationClasses application) {
      MethodCode creator = task.method;
      if (task.lambdaBody() == null) {
        return Optional.empty();
      }
      long earlierLambdas =
          task.siblings().stream()
              .filter(other -> other.lambdaBody() != null)
              .filter(other -> creator.indexOf(other.node) < creator.indexOf(task.node))
              .count();
      byte[] classFile = Objects.requireNonNull(application.bytesOf(creator.owner.name));
      return LambdaExpressions.in(classFile).stream()
          .filter(lambda -> lambda.creator.name.equals(creator.node.name))
          .filter(lambda -> lambda.creator.descriptor.equals(creator.node.desc))
          .skip(earlierLambdas)
          .findFirst()
          .map(LambdaExpression::toString);
    }
  }

  private final ClassIndex index;
  private final CodeReferences references;
  private final ApplicationProperties properties;

  SchedulerCalls(ClassIndex index, CodeReferences references, ApplicationProperties properties) {
    this.index = index;
    this.references = references;
    this.properties = properties;
  }

  static boolean isScheduler(String type) {
    return (type.contains("Schedule") || type.endsWith("Timer"))
        && SCHEDULER.matcher(type).matches();
  }

  List<RepeatingTask> in(String className) {
    List<RepeatingTask> tasks = new ArrayList<>();
    for (MethodCode method : index.methodsOf(className)) {
      for (Instruction instruction : method.instructions()) {
        MethodInsnNode call = instruction.call();
        if (call != null
            && isScheduler(call.owner)
            && REPEATS.matcher(call.name + call.desc).matches()) {
          addTasks(instruction, 0, tasks);
        }
      }
    }
    return tasks;
  }

  private void addTasks(Instruction call, int depth, List<RepeatingTask> tasks) {
    for (Instruction source : call.sources(TASK)) {
      Instruction task = assignedValue(source).orElse(source);
      if (task.lambdaBody() != null || task.newClass() != null || task.isThis()) {
        tasks.add(new RepeatingTask(call, task, scheduleOf(call)));
      } else if (source.isParameter() && depth < MAX_HELPER_DEPTH) {
        for (Instruction caller : references.callersOf(source.method)) {
          if (caller.call() != null) {
            addTasks(call.calledFrom(caller), depth + 1, tasks);
          }
        }
      } else {
        // A bean or a field that is set elsewhere, which only its declared class describes.
        declaredClass(source)
            .ifPresent(type -> tasks.add(new RepeatingTask(call, source, scheduleOf(call))));
      }
    }
  }

  /** The class of a task that is not a lambda, if the code shows it. */
  static Optional<String> declaredClass(Instruction task) {
    if (task.node instanceof FieldInsnNode) {
      return Optional.of(Type.getType(((FieldInsnNode) task.node).desc).getInternalName());
    }
    return Optional.ofNullable(task.isThis() ? task.method.owner.name : task.newClass());
  }

  private Schedule scheduleOf(Instruction call) {
    int last = call.operandCount() - 1;
    if (descriptor(call).contains("TimeUnit;")) {
      return withUnit(call, last - 1, last, 0);
    } else if (descriptor(call).contains("Ljava/lang/String;)")) {
      return cron(call, last);
    } else if (!descriptor(call).contains("Trigger;)")) {
      return millis(call, last);
    }
    Optional<Instruction> trigger = call.source(last).filter(source -> source.newClass() != null);
    Optional<Instruction> constructor =
        trigger.flatMap(one -> one.callsOnIt().stream().findFirst());
    if (!constructor.isPresent() || constructor.get().operandCount() < 2) {
      return Schedule.UNKNOWN;
    }
    Instruction init = constructor.get();
    String type = String.valueOf(trigger.get().newClass());
    if (type.endsWith("/CronTrigger")) {
      return cron(init, 1);
    } else if (!type.endsWith("/PeriodicTrigger")) {
      return Schedule.UNKNOWN;
    }
    return init.operandCount() == 3 ? withUnit(init, 1, 2, 0) : millis(init, 1);
  }

  private Schedule cron(Instruction call, int operand) {
    return call.source(operand)
        .flatMap(this::setting)
        .map(text -> Schedule.ofSetting(text, properties, CronPeriod::shortestGap))
        .orElse(Schedule.UNKNOWN);
  }

  private Schedule withUnit(Instruction call, int amount, int unit, int depth) {
    return call.source(unit)
        .flatMap(SchedulerCalls::timeUnit)
        .map(known -> period(call, amount, known, depth))
        .orElse(Schedule.UNKNOWN);
  }

  Schedule millis(Instruction call, int operand) {
    return period(call, operand, TimeUnit.MILLISECONDS, 0);
  }

  /** An operand that is a number of units, or a {@link Duration}. */
  private Schedule period(Instruction call, int operand, TimeUnit unit, int depth) {
    Instruction value = call.source(operand).orElse(null);
    if (value == null || depth > MAX_PERIOD_DEPTH) {
      return Schedule.UNKNOWN;
    }
    Optional<String> setting = setting(value);
    if (setting.isPresent()) {
      return Schedule.ofSetting(setting.get(), properties, text -> Schedule.duration(text, unit));
    }
    if (value.isMultiplication()) {
      return period(value, 0, unit, depth + 1)
          .times(period(value, 1, TimeUnit.MILLISECONDS, depth + 1));
    }
    Instruction made = assignedValue(value).orElse(value);
    MethodInsnNode factory = made.call();
    if (factory != null && made.calls(DURATION_OF)) {
      String name = factory.name.substring(2).replace("Millis", "Milliseconds");
      return period(made, 0, TimeUnit.valueOf(name.toUpperCase(Locale.ROOT)), depth + 1);
    } else if (made.calls(TO_MILLIS) && unit == TimeUnit.MILLISECONDS) {
      return made.operandCount() == 2
          ? withUnit(made, 1, 0, depth + 1)
          : period(made, 0, unit, depth + 1);
    }
    return Schedule.UNKNOWN;
  }

  static Optional<TimeUnit> timeUnit(Instruction value) {
    return Optional.of(value.node)
        .filter(node -> node.getOpcode() == Opcodes.GETSTATIC)
        .map(FieldInsnNode.class::cast)
        .filter(field -> field.owner.equals("java/util/concurrent/TimeUnit"))
        .map(field -> TimeUnit.valueOf(field.name));
  }

  /** A constant, or the placeholder of a field that has Spring's {@code @Value}. */
  private Optional<String> setting(Instruction value) {
    if (!(value.node instanceof FieldInsnNode)) {
      return Optional.ofNullable(value.constant()).map(Object::toString);
    }
    FieldInsnNode field = (FieldInsnNode) value.node;
    Optional<String> injected =
        index.hierarchy(field.owner).stream()
            .flatMap(type -> type.fields.stream())
            .filter(declared -> declared.name.equals(field.name))
            .findFirst()
            .flatMap(declared -> AnnotationNodes.find(AnnotationNodes.on(declared), "Value"))
            .map(annotation -> AnnotationNodes.text(annotation, "value", ""));
    return injected.isPresent()
        ? injected
        : assignedValue(value).map(Instruction::constant).map(Object::toString);
  }

  /** What a field holds, if its class assigns it in one place only. */
  private Optional<Instruction> assignedValue(Instruction read) {
    if (!(read.node instanceof FieldInsnNode)) {
      return Optional.empty();
    }
    FieldInsnNode field = (FieldInsnNode) read.node;
    List<Instruction> values =
        index.methodsOf(field.owner).stream()
            .flatMap(method -> method.instructions().stream())
            .flatMap(write -> writes(write, field) ? lastOperand(write) : Stream.empty())
            .filter(value -> value.opcode() != Opcodes.ACONST_NULL)
            .collect(Collectors.toList());
    return values.size() == 1 && !values.get(0).isParameter()
        ? Optional.of(values.get(0))
        : Optional.empty();
  }

  private static Stream<Instruction> lastOperand(Instruction write) {
    return write.sources(write.operandCount() - 1).stream();
  }

  private static boolean writes(Instruction instruction, FieldInsnNode field) {
    return (instruction.opcode() == Opcodes.PUTFIELD || instruction.opcode() == Opcodes.PUTSTATIC)
        && ((FieldInsnNode) instruction.node).owner.equals(field.owner)
        && ((FieldInsnNode) instruction.node).name.equals(field.name);
  }

  private static String descriptor(Instruction call) {
    return ((MethodInsnNode) call.node).desc;
  }
}
