package dev.lockweave.cli.scan;

import dev.lockweave.bytecode.ClassIndex;
import dev.lockweave.bytecode.MethodCode;
import dev.lockweave.cli.application.ApplicationClasses;
import dev.lockweave.cli.scan.SchedulerCalls.RepeatingTask;
import dev.lockweave.cli.scan.XmlSchedules.XmlJob;
import dev.lockweave.instrument.match.MethodDeclaration;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.tree.AnnotationNode;

/** Tells {@code check} how often a job runs. */
public final class JobPeriods {
  private final ApplicationClasses application;
  private final ClassIndex index;
  private final CodeReferences references;
  private final ScheduleAnnotations annotations;
  private final SchedulerCalls schedulerCalls;
  private final EjbTimers timers;
  private final List<XmlJob> xmlJobs;

  public JobPeriods(ApplicationClasses application) {
    ApplicationProperties properties = new ApplicationProperties(application);
    this.application = application;
    this.index = application.index();
    this.references = new CodeReferences(index, application.ownClasses());
    this.annotations = new ScheduleAnnotations(index, properties);
    this.schedulerCalls = new SchedulerCalls(index, references, properties);
    this.timers = new EjbTimers(index, schedulerCalls, new StartUpCode(index, references));
    this.xmlJobs =
        new XmlSchedules(application, new SpringXml(application.ownConfigFiles()), properties)
            .jobs();
  }

  /** The least time between two runs of a method, if the application shows it. */
  public Optional<Duration> of(MethodDeclaration method) {
    String owner = method.owner.replace('.', '/');
    Optional<MethodCode> job = index.method(owner, method.name, method.descriptor);
    List<AnnotationNode> schedules =
        job.map(code -> annotations.on(code.node)).orElseGet(ArrayList::new);
    if (!schedules.isEmpty()) {
      // Of several schedules only a lower bound is known, which proves no window too long.
      return schedules.size() == 1 ? annotations.scheduleOf(schedules).period : Optional.empty();
    }
    if (job.filter(EjbTimers::isTimeoutMethod).isPresent()) {
      return timers.scheduleOf(job.get()).period;
    }
    Stream<Schedule> inXml =
        xmlJobs.stream()
            .filter(xml -> job.isPresent() && xml.className.equals(owner) && xml.code.equals(job))
            .map(xml -> xml.schedule);
    Stream<Schedule> inCode =
        references.referrersOf(owner).stream()
            .flatMap(referrer -> schedulerCalls.in(referrer).stream())
            .filter(
                task ->
                    (job.isPresent() && codeOf(task).equals(job))
                        || task.lambdaPattern(application).equals(Optional.of(method.toString())))
            .map(task -> task.schedule);
    return Stream.concat(inXml, inCode)
        .map(schedule -> schedule.period)
        .filter(Optional::isPresent)
        .map(Optional::get)
        .min(Comparator.naturalOrder());
  }

  private Optional<MethodCode> codeOf(RepeatingTask task) {
    Handle lambda = task.task.lambdaBody();
    return lambda != null
        ? index.method(lambda.getOwner(), lambda.getName(), lambda.getDesc())
        : SchedulerCalls.declaredClass(task.task).flatMap(type -> index.method(type, "run", "()V"));
  }
}
