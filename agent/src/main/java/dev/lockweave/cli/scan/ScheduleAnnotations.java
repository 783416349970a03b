package dev.lockweave.cli.scan;

import dev.lockweave.bytecode.AnnotationNodes;
import dev.lockweave.bytecode.ClassIndex;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.MethodNode;

/** Reads {@code @Scheduled} of Spring, Quarkus and Micronaut, and {@code @Schedule} of EJB. */
final class ScheduleAnnotations {
  /** In the order of a cron expression. The first three are 0 unless given, and the others *. */
  static final List<String> EJB_FIELDS =
      Arrays.asList("second", "minute", "hour", "dayOfMonth", "month", "dayOfWeek");

  private final ClassIndex index;
  private final ApplicationProperties properties;
  private final Map<String, Boolean> isScheduleByDescriptor = new ConcurrentHashMap<>();

  ScheduleAnnotations(ClassIndex index, ApplicationProperties properties) {
    this.index = index;
    this.properties = properties;
  }

  /** Also true of an annotation of the application's that is itself annotated with a schedule. */
  boolean isSchedule(String descriptor) {
    return isScheduleByDescriptor.computeIfAbsent(
        descriptor,
        absent ->
            isDirect(descriptor)
                || metaAnnotations(descriptor).stream().anyMatch(meta -> isDirect(meta.desc)));
  }

  /** The method's schedules, with those that are repeated or on its other annotations. */
  List<AnnotationNode> on(MethodNode method) {
    List<AnnotationNode> schedules = new ArrayList<>();
    for (AnnotationNode annotation : withMetaAnnotations(method)) {
      if (annotation.desc.endsWith("Schedules;") && isDirect(annotation.desc)) {
        Object repeated = AnnotationNodes.attributes(annotation).get("value");
        if (repeated instanceof List) {
          ((List<?>) repeated).forEach(one -> schedules.add((AnnotationNode) one));
        }
      } else if (isDirect(annotation.desc)) {
        schedules.add(annotation);
      }
    }
    return schedules;
  }

  List<AnnotationNode> withMetaAnnotations(MethodNode method) {
    List<AnnotationNode> all = AnnotationNodes.on(method);
    AnnotationNodes.on(method).forEach(one -> all.addAll(metaAnnotations(one.desc)));
    return all;
  }

  Schedule scheduleOf(List<AnnotationNode> annotations) {
    if (annotations.size() == 1) {
      return scheduleOf(annotations.get(0));
    }
    // Each cron expression as it is in any profile, which can only shorten the gap.
    List<String> crons = new ArrayList<>();
    for (AnnotationNode annotation : annotations) {
      List<String> values = new ArrayList<>(properties.resolve(cron(annotation).orElse("")));
      crons.addAll(values.isEmpty() ? Arrays.asList("") : values);
    }
    Optional<Duration> gap = CronPeriod.shortestGap(crons.toArray(new String[0]));
    return gap.isPresent() && !gap.get().isZero() ? Schedule.every(gap) : Schedule.SEVERAL;
  }

  static String describe(AnnotationNode annotation) {
    Map<String, Object> attributes = AnnotationNodes.attributes(annotation);
    String text = attributes.toString();
    return "@"
        + AnnotationNodes.simpleName(annotation)
        + (attributes.isEmpty() ? "" : "(" + text.substring(1, text.length() - 1) + ")");
  }

  private Schedule scheduleOf(AnnotationNode annotation) {
    Optional<String> cron = cron(annotation);
    if (cron.isPresent()) {
      return Schedule.ofSetting(cron.get(), properties, CronPeriod::shortestGap);
    }
    boolean isSpring = annotation.desc.startsWith("Lorg/springframework/");
    TimeUnit unit =
        TimeUnit.valueOf(
            AnnotationNodes.text(annotation, "timeUnit", isSpring ? "MILLISECONDS" : "SECONDS"));
    for (Map.Entry<String, Object> attribute : AnnotationNodes.attributes(annotation).entrySet()) {
      if (attribute.getKey().matches("fixed(Rate|Delay)(String)?|every")) {
        return Schedule.ofSetting(
            attribute.getValue().toString(), properties, text -> Schedule.duration(text, unit));
      }
    }
    return isSpring ? Schedule.NOT_REPEATED : Schedule.UNKNOWN;
  }

  private static Optional<String> cron(AnnotationNode annotation) {
    if (!annotation.desc.endsWith("/ejb/Schedule;")) {
      return Optional.ofNullable(AnnotationNodes.attributes(annotation).get("cron"))
          .map(Object::toString);
    }
    return Optional.of(ejbCron(AnnotationNodes.attributes(annotation)));
  }

  /** The calendar of an EJB's timer as a cron expression, from the fields that are given. */
  static String ejbCron(Map<String, ?> given) {
    List<String> fields = new ArrayList<>();
    for (String name : EJB_FIELDS) {
      fields.add(Objects.toString(given.get(name), fields.size() < 3 ? "0" : "*"));
    }
    if (!fields.get(3).equals("*") && !fields.get(5).equals("*")) {
      // An EJB then runs on the days that match either field, so on any two days in a row.
      fields.set(3, "*");
      fields.set(5, "*");
    }
    return fields.stream().map(field -> field.replace(" ", "")).collect(Collectors.joining(" "));
  }

  private static boolean isDirect(String descriptor) {
    return descriptor.matches(".*[/$](Scheduled|Schedules|ejb/Schedule);");
  }

  private List<AnnotationNode> metaAnnotations(String descriptor) {
    return index
        .declaration(Type.getType(descriptor).getInternalName())
        .map(AnnotationNodes::on)
        .orElseGet(ArrayList::new);
  }
}
