package dev.lockweave.cli.scan;

import dev.lockweave.bytecode.AnnotationNodes;
import dev.lockweave.bytecode.ClassIndex;
import dev.lockweave.bytecode.Instruction;
import dev.lockweave.bytecode.MethodCode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Reads the timers that an EJB creates for itself. All of them call its one timeout method, so a
 * rule on that method suits only a bean that has a single timer, which repeats.
 */
final class EjbTimers {
  private static final Pattern CREATES_TIMER =
      Pattern.compile("\\w+/ejb/TimerService\\.create\\w+");
  private static final Pattern CANCELS_TIMER = Pattern.compile("\\w+/ejb/Timer\\.cancel");
  private static final Pattern CALENDAR_CALL = Pattern.compile("\\w+/ejb/ScheduleExpression\\..*");

  /** The descriptor of a call that takes a first time and then an interval. */
  private static final Pattern TAKES_INTERVAL = Pattern.compile("\\((J|Ljava/util/Date;)J.*");

  private static final int INTERVAL = 2;

  private final ClassIndex index;
  private final SchedulerCalls schedulerCalls;
  private final StartUpCode startUpCode;

  EjbTimers(ClassIndex index, SchedulerCalls schedulerCalls, StartUpCode startUpCode) {
    this.index = index;
    this.schedulerCalls = schedulerCalls;
    this.startUpCode = startUpCode;
  }

  static boolean isTimeoutMethod(MethodCode method) {
    return method.node.name.equals("ejbTimeout")
        || AnnotationNodes.find(AnnotationNodes.on(method.node), "ejb/Timeout").isPresent();
  }

  Schedule scheduleOf(MethodCode timeout) {
    List<Instruction> code =
        index.hierarchy(timeout.owner.name).stream()
            .flatMap(type -> index.methodsOf(type.name).stream())
            .flatMap(method -> method.instructions().stream())
            .collect(Collectors.toList());
    List<Instruction> creations =
        code.stream().filter(one -> one.calls(CREATES_TIMER)).collect(Collectors.toList());
    if (creations.isEmpty() || code.stream().anyMatch(one -> passes(one, "TimerService"))) {
      return Schedule.unsuitable("Another class may create its timers, so they are not known.");
    } else if (creations.size() > 1) {
      return Schedule.unsuitable("It serves several timers, whose runs would skip each other.");
    }
    Instruction creation = creations.get(0);
    MethodInsnNode call = (MethodInsnNode) creation.node;
    boolean hasInterval = TAKES_INTERVAL.matcher(call.desc).matches();
    if (!hasInterval && !call.name.equals("createCalendarTimer")) {
      return Schedule.unsuitable("Its timer fires only once, so a skipped run would be lost.");
    } else if (!startUpCode.runsOnce(creation)) {
      return Schedule.scheduledManyTimesBy(creation.method);
    } else if (timeout.instructions().stream().anyMatch(one -> one.calls(CANCELS_TIMER))) {
      return Schedule.unsuitable("It cancels its timer, which a node that skips it would not do.");
    }
    return hasInterval ? schedulerCalls.millis(creation, INTERVAL) : calendar(creation);
  }

  /** Known only if the expression is built beside the call, from constants and with no choice. */
  private static Schedule calendar(Instruction creation) {
    List<Instruction> constructors =
        creation.siblings().stream()
            .filter(one -> one.calls(CALENDAR_CALL) && nameOf(one).equals("<init>"))
            .collect(Collectors.toList());
    if (constructors.size() != 1) {
      return Schedule.UNKNOWN;
    }
    Map<String, String> fields = new HashMap<>();
    for (Instruction call : creation.siblings()) {
      if (passes(call, "ScheduleExpression") && !call.isSame(creation)) {
        return Schedule.UNKNOWN;
      } else if (call.calls(CALENDAR_CALL)
          && ScheduleAnnotations.EJB_FIELDS.contains(nameOf(call))) {
        Optional<Object> value = call.source(1).map(Instruction::constant);
        if (!value.isPresent()
            || call.method.reaches(constructors.get(0).node, creation.node, call.node, false)) {
          return Schedule.UNKNOWN;
        }
        fields.put(nameOf(call), value.get().toString());
      }
    }
    return Schedule.every(CronPeriod.shortestGap(ScheduleAnnotations.ejbCron(fields)));
  }

  /** Whether this is a call with a parameter of this type of the EJB API. */
  private static boolean passes(Instruction instruction, String type) {
    MethodInsnNode call = instruction.call();
    return call != null && call.desc.matches(".*/ejb/" + type + ";.*\\).*");
  }

  private static String nameOf(Instruction call) {
    return ((MethodInsnNode) call.node).name;
  }
}
