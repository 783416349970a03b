package dev.lockweave.cli.scan;

import dev.lockweave.bytecode.AnnotationNodes;
import dev.lockweave.bytecode.ClassIndex;
import dev.lockweave.cli.application.ApplicationClasses;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Rules for Quartz, where one class can run as many jobs, so that the key comes from the call. */
final class QuartzRules {
  private static final String EXECUTE = "(Lorg/quartz/JobExecutionContext;)V";

  /** Far longer than the nodes' clocks differ, and than Quartz lets a run be late by default. */
  private static final String WINDOW = "10m";

  private QuartzRules() {}

  static boolean isJob(String name, String descriptor) {
    return descriptor.equals(EXECUTE) && (name.equals("execute") || name.equals("executeInternal"));
  }

  static Finding oncePerFiring(ScannedMethod execute, String reason) {
    List<String> key = jobKey(execute);
    key.add(execute.argument(0) + ".scheduledFireTime.time");
    // A job that asks to be fired again keeps its fire time.
    key.add(execute.argument(0) + ".refireCount");
    return new Finding(execute, reason)
        .set("key", key)
        .set("type", "once")
        .set("window", WINDOW)
        .note("Each firing of each job runs on one node, if the nodes give the job the same name.")
        .note("The nodes of a simple trigger fire together only if it has a fixed start time.");
  }

  /** For a class whose runs Quartz keeps from overlapping. */
  static Optional<Finding> oneAtATime(String className, ApplicationClasses application) {
    ClassIndex index = application.index();
    return index
        .declaration(className)
        .flatMap(
            type -> AnnotationNodes.find(AnnotationNodes.on(type), "DisallowConcurrentExecution"))
        .flatMap(
            annotation ->
                Stream.of("executeInternal", "execute")
                    .map(name -> index.method(className, name, EXECUTE))
                    .filter(Optional::isPresent)
                    .map(Optional::get)
                    .findFirst())
        .map(
            code ->
                oneAtATime(
                    ScannedMethod.className(className), ScannedMethod.of(code, application)));
  }

  private static Finding oneAtATime(String className, ScannedMethod execute) {
    String pattern = className + "#" + execute.node.name + "(JobExecutionContext)";
    String reason = "A Quartz job with @DisallowConcurrentExecution, which holds on one node only.";
    return new Finding(reason, pattern, execute.signature())
        .set("method", pattern)
        .set("name", className + ".running")
        .set("key", jobKey(execute))
        .set("wait", "forever");
  }

  private static List<String> jobKey(ScannedMethod execute) {
    String job = execute.argument(0) + ".jobDetail.key";
    return new ArrayList<>(Arrays.asList(job + ".group", job + ".name"));
  }
}
