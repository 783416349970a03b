package dev.lockweave.cli.scan;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.MethodNode;

/** What an annotation says about when a job runs. */
final class ScheduleAnnotations {
  private static final String SPRING = "Lorg/springframework/scheduling/annotation/Scheduled;";

  private ScheduleAnnotations() {}

  static boolean isSchedule(String descriptor) {
    return descriptor.endsWith("/Scheduled;")
        || descriptor.endsWith("/Schedules;")
        || descriptor.endsWith("/ejb/Schedule;");
  }

  static List<AnnotationNode> annotations(MethodNode method) {
    List<AnnotationNode> all = new ArrayList<>();
    if (method.visibleAnnotations != null) {
      all.addAll(method.visibleAnnotations);
    }
    if (method.invisibleAnnotations != null) {
      all.addAll(method.invisibleAnnotations);
    }
    return all;
  }

  /** Those that were written; a constant of an enum is given by its name. */
  static Map<String, Object> attributes(AnnotationNode annotation) {
    Map<String, Object> attributes = new LinkedHashMap<>();
    for (int i = 0; annotation.values != null && i < annotation.values.size(); i += 2) {
      Object value = annotation.values.get(i + 1);
      attributes.put(
          (String) annotation.values.get(i),
          value instanceof String[] ? ((String[]) value)[1] : value);
    }
    return attributes;
  }

  static String describe(AnnotationNode annotation) {
    Map<String, Object> attributes = attributes(annotation);
    attributes.values().removeIf(value -> value.toString().contains("AnnotationNode@"));
    String text = attributes.toString();
    return "@"
        + ScannedMethod.simpleName(Type.getType(annotation.desc))
        + (attributes.isEmpty() ? "" : "(" + text.substring(1, text.length() - 1) + ")");
  }

  /** The least time between two runs, where Spring's annotation has it written out. */
  static Optional<Duration> period(AnnotationNode annotation) {
    if (!annotation.desc.equals(SPRING)) {
      return Optional.empty();
    }
    Map<String, Object> attributes = attributes(annotation);
    if (attributes.containsKey("cron")) {
      return CronPeriod.shortestGap(attributes.get("cron").toString());
    }
    String unit = attributes.getOrDefault("timeUnit", "MILLISECONDS").toString();
    return attributes.entrySet().stream()
        .filter(attribute -> attribute.getKey().startsWith("fixed"))
        .findFirst()
        .map(attribute -> duration(attribute.getValue().toString(), TimeUnit.valueOf(unit)));
  }

  static @Nullable Duration duration(String text, TimeUnit unit) {
    if (text.matches("[1-9]\\d{0,14}")) {
      return Duration.ofMillis(unit.toMillis(Long.parseLong(text)));
    }
    try {
      return Duration.parse(text.matches("\\d+[smh]") ? "PT" + text : text);
    } catch (DateTimeParseException placeholder) {
      return null;
    }
  }
}
