package dev.lockweave.cli.scan;

import dev.lockweave.bytecode.AnnotationNodes;
import dev.lockweave.bytecode.ClassIndex;
import dev.lockweave.bytecode.MethodCode;
import dev.lockweave.cli.application.ApplicationClasses;
import dev.lockweave.cli.scan.SchedulerCalls.RepeatingTask;
import dev.lockweave.cli.scan.XmlSchedules.XmlJob;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Drafts a rule for each scheduled job, so that one node runs it instead of all. Such a rule skips
 * calls, so a job gets only a comment wherever a call that must run could be skipped.
 */
final class JobRules {
  private static final Pattern SHEDLOCK_CALL = Pattern.compile("net/javacrumbs/shedlock/.*");
  private static final Pattern CALLED_BY_FRAMEWORK =
      Pattern.compile(
          "PostConstruct|PreDestroy|\\w+Mapping|\\w+Listener|ManagedOperation|WebMethod"
              + "|GET|POST|PUT|DELETE");

  private final ApplicationClasses application;
  private final ClassIndex index;
  private final CodeReferences references;
  private final ScheduleAnnotations annotations;
  private final SchedulerCalls schedulerCalls;
  private final StartUpCode startUpCode;
  private final EjbTimers timers;

  JobRules(
      ApplicationClasses application, CodeReferences references, ApplicationProperties properties) {
    this.application = application;
    this.index = application.index();
    this.references = references;
    this.annotations = new ScheduleAnnotations(index, properties);
    this.schedulerCalls = new SchedulerCalls(index, references, properties);
    this.startUpCode = new StartUpCode(index, references);
    this.timers = new EjbTimers(index, schedulerCalls, startUpCode);
  }

  /** A task that two calls schedule has two schedules, which one window would mix up. */
  static void dropRepeats(List<Finding> jobs) {
    for (List<Finding> same :
        jobs.stream().collect(Collectors.groupingBy(job -> job.method)).values()) {
      if (same.size() > 1) {
        same.get(0).noRule("It is scheduled in several places, whose runs would skip each other.");
        jobs.removeAll(same.subList(1, same.size()));
      }
    }
  }

  /** The jobs that a class declares, and those that its code schedules. */
  List<Finding> in(String className) {
    List<Finding> jobs = new ArrayList<>();
    for (MethodCode method : index.methodsOf(className)) {
      List<AnnotationNode> schedules = annotations.on(method.node);
      if ((method.node.access & Opcodes.ACC_BRIDGE) != 0) {
        continue;
      }
      if (QuartzRules.isJob(method.node.name, method.node.desc)) {
        ScannedMethod execute = ScannedMethod.of(method, application);
        Finding job = QuartzRules.oncePerFiring(execute, reason("Quartz", Optional.of(method)));
        jobs.add(dropIfHarmful(job, method));
      } else if (!schedules.isEmpty()) {
        jobs.add(annotatedJob(method, schedules));
      }
      if (EjbTimers.isTimeoutMethod(method)) {
        jobs.add(declaredJob("TimerService", className, method, timers.scheduleOf(method)));
      }
    }
    for (RepeatingTask task : schedulerCalls.in(className)) {
      Handle lambda = task.task.lambdaBody();
      if (lambda == null) {
        objectJob(task).ifPresent(jobs::add);
      } else {
        task.lambdaPattern(application).ifPresent(name -> jobs.add(lambdaJob(task, lambda, name)));
      }
    }
    return jobs;
  }

  List<Finding> of(XmlSchedules schedules) {
    return schedules.jobs().stream().map(this::xmlJob).collect(Collectors.toList());
  }

  private Finding xmlJob(XmlJob job) {
    MethodCode code = job.code.filter(found -> references.isScanned(job.className)).orElse(null);
    if (code == null) {
      String name = ScannedMethod.className(job.className) + "#" + job.methodName;
      return new Finding(reason(job.kind, Optional.empty()), name, "")
          .noRule("Its method is not among the scanned classes, or has several overloads.");
    }
    // An inherited annotation schedules it too, and that job goes by the superclass's name.
    String type = annotations.on(code.node).isEmpty() ? job.className : code.owner.name;
    return declaredJob(job.kind, type, code, job.schedule);
  }

  /** A method that a container calls on the instance of one class, and whose result it ignores. */
  private Finding declaredJob(String kind, String type, MethodCode code, Schedule schedule) {
    ScannedMethod method = ScannedMethod.of(code, application);
    String pattern = method.patternIn(type);
    Finding job =
        new Finding(reason(kind, Optional.of(code)), pattern, method.signature())
            .set("method", pattern);
    schedule.applyTo(job);
    int result = Type.getReturnType(code.node.desc).getSort();
    if (result != Type.VOID) {
      String nothing = result >= Type.ARRAY ? "null" : result == Type.BOOLEAN ? "false" : "0";
      job.set("on-busy", Collections.singletonMap("return", nothing));
    }
    dropIfSeveralInstances(job, type);
    dropIfCalledDirectly(job, code);
    return dropIfHarmful(job, code);
  }

  private void dropIfSeveralInstances(Finding job, String type) {
    if (!startUpCode.isCreatedOnce(type) || !references.subtypesOf(type).isEmpty()) {
      job.noRule("The application creates several instances, whose runs would skip each other.");
    }
  }

  private Finding annotatedJob(MethodCode code, List<AnnotationNode> schedules) {
    String kind =
        schedules.stream().map(ScheduleAnnotations::describe).collect(Collectors.joining(" and "));
    Finding job = new Finding(ScannedMethod.of(code, application), reason(kind, Optional.of(code)));
    Set<String> classes = references.subtypesOf(code.owner.name);
    boolean isAbstract = (code.owner.access & Opcodes.ACC_ABSTRACT) != 0;
    if (!code.isStatic() && (isAbstract || !classes.isEmpty())) {
      job.set("key", "this.getClass().getName()").note("Each subclass is a job of its own.");
    }
    annotations.scheduleOf(schedules).applyTo(job);
    if (!code.node.desc.endsWith(")V")) {
      job.note("It returns a value, so a skipped run may need on-busy: {return: ...}.");
    }
    classes.add(code.owner.name);
    if (!classes.stream().allMatch(startUpCode::isCreatedOnce)) {
      job.noRule("The application creates several instances, whose runs would skip each other.");
    }
    dropIfCalledDirectly(job, code);
    return dropIfHarmful(job, code);
  }

  private Finding lambdaJob(RepeatingTask task, Handle body, String pattern) {
    Optional<MethodCode> code = index.method(body.getOwner(), body.getName(), body.getDesc());
    String runs =
        body.getName().contains("lambda$")
            ? "A lambda."
            : "A reference to "
                + ScannedMethod.className(body.getOwner())
                + "#"
                + body.getName()
                + ".";
    Finding job =
        new Finding(reason(kindOf(task), code), pattern, runs)
            .set("method", pattern)
            .set("name", pattern.replaceAll("\\(\\)|[<>]", "").replace('/', '.'));
    setSchedule(job, task);
    if (!code.isPresent() && !index.declaration(body.getOwner()).isPresent()) {
      job.noRule("It runs a library's method, which most likely tends this node's own state.");
    }
    return code.isPresent() ? dropIfHarmful(job, code.get()) : job;
  }

  private Optional<Finding> objectJob(RepeatingTask task) {
    String type = SchedulerCalls.declaredClass(task.task).orElse("");
    MethodCode code = index.method(type, "run", "()V").orElse(null);
    if (code == null) {
      return Optional.empty();
    }
    String pattern = ScannedMethod.className(type) + "#run()";
    Finding job =
        new Finding(reason(kindOf(task), Optional.of(code)), pattern, "void run()")
            .set("method", pattern);
    setSchedule(job, task);
    dropIfSeveralInstances(job, type);
    if (code.owner.name.equals(type)) {
      dropIfCalledDirectly(job, code);
    }
    return Optional.of(dropIfHarmful(job, code));
  }

  private static String kindOf(RepeatingTask task) {
    MethodInsnNode call = (MethodInsnNode) task.call.node;
    return call.owner.endsWith("/Timer")
        ? "TimerTask"
        : call.owner.substring(call.owner.lastIndexOf('/') + 1) + "." + call.name + "()";
  }

  private String reason(String kind, Optional<MethodCode> code) {
    return code.flatMap(this::guard)
        .map(guard -> "A " + kind + " job, which " + guard + " guards.")
        .orElse("A " + kind + " job, which every node would run.");
  }

  /** What already keeps the job to one node, if anything does. */
  private Optional<String> guard(MethodCode job) {
    for (AnnotationNode annotation : annotations.withMetaAnnotations(job.node)) {
      if (annotation.desc.endsWith("/SchedulerLock;")) {
        return Optional.of("ShedLock");
      } else if (annotation.desc.equals("Ldev/lockweave/DistributedLock;")
          && AnnotationNodes.text(annotation, "type", "").equalsIgnoreCase("once")) {
        return Optional.of("its own @DistributedLock");
      }
    }
    return job.instructions().stream().anyMatch(call -> call.calls(SHEDLOCK_CALL))
        ? Optional.of("ShedLock")
        : Optional.empty();
  }

  private Finding dropIfHarmful(Finding job, MethodCode code) {
    if (guard(code).isPresent()) {
      return job.noRule("It needs none.");
    }
    Set<String> fields = LocalStateWrites.by(code, index, references);
    return fields.isEmpty()
        ? job
        : job.noRule(
            "It changes state in memory, so every node must run it: "
                + String.join(", ", fields)
                + ".");
  }

  private void dropIfCalledDirectly(Finding job, MethodCode code) {
    AnnotationNodes.on(code.node).stream()
        .map(AnnotationNodes::simpleName)
        .filter(name -> CALLED_BY_FRAMEWORK.matcher(name).matches())
        .forEach(name -> job.noRule("It has @" + name + " too, and that call would be skipped."));
    references.callersOf(code).stream()
        .map(call -> call.method)
        // An override's call of super is the same run.
        .filter(caller -> !isOverride(caller, code))
        .findFirst()
        .ifPresent(caller -> job.noRule(caller + " calls it too, and would be skipped."));
  }

  private boolean isOverride(MethodCode method, MethodCode original) {
    return method.node.name.equals(original.node.name)
        && index.isSubtype(method.owner.name, original.owner.name);
  }

  private void setSchedule(Finding job, RepeatingTask task) {
    task.schedule.applyTo(job);
    if (!startUpCode.runsOnce(task.call)) {
      Schedule.scheduledManyTimesBy(task.call.method).applyTo(job);
    }
  }
}
