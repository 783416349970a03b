package dev.lockweave.cli.scan;

import dev.lockweave.cli.application.ClassFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** The lock annotations that an application already has, and a rule that adopts each. */
final class LockAnnotations {
  private static final String AROUND = "Lorg/aspectj/lang/annotation/Around;";
  private static final String LOCK4J = "com.baomidou.lock.annotation.Lock4j";
  private static final int MOST_METHODS_NAMED = 5;
  private static final Pattern KNOWN =
      Pattern.compile(
          "L(?!dev/lockweave/).*[/$](Lock4j|RLock|Klock|(Redis|Redisson|Distributed?|Cluster)Lock"
              + "|PreventRepeat|(No)?RepeatSubmit);");

  private final Lineage lineage;
  private final Map<String, List<Method>> carriers = new TreeMap<>();
  private final List<Method> advice = new ArrayList<>();

  private LockAnnotations(Lineage lineage) {
    this.lineage = lineage;
  }

  /** Whether a method's annotation is a lock, or marks what may be the aspect behind one. */
  static boolean matters(String descriptor) {
    return descriptor.equals(AROUND)
        || ((descriptor.contains("ock") || descriptor.contains("Repeat"))
            && KNOWN.matcher(descriptor).matches());
  }

  static List<Finding> in(List<ClassFile> files, Lineage lineage) {
    LockAnnotations found = new LockAnnotations(lineage);
    files.forEach(file -> lineage.outline(file.name).ifPresent(found::note));
    return found.carriers.keySet().stream().map(found::adopt).collect(Collectors.toList());
  }

  private void note(ClassNode type) {
    for (MethodNode node : type.methods) {
      for (AnnotationNode annotation : Schedule.annotations(node)) {
        if (annotation.desc.equals(AROUND)) {
          advice.add(new Method(type, node, lineage));
        } else if (matters(annotation.desc)) {
          carriers
              .computeIfAbsent(
                  Type.getType(annotation.desc).getClassName(), name -> new ArrayList<>())
              .add(new Method(type, node, lineage));
        }
      }
    }
  }

  private Finding adopt(String annotation) {
    List<Method> methods = carriers.getOrDefault(annotation, new ArrayList<>());
    String named =
        methods.stream()
            .limit(MOST_METHODS_NAMED)
            .map(Method::pattern)
            .collect(Collectors.joining(", "));
    Finding finding =
        new Finding(
            "A lock annotation, on " + methods.size() + " method(s).",
            "@" + annotation,
            named + (methods.size() > MOST_METHODS_NAMED ? ", ..." : ""));
    finding.set("annotation", annotation);
    if (annotation.equals(LOCK4J)) {
      return Mappings.lock4j(finding);
    }
    List<Method> aspects = aspectsOf(annotation);
    if (aspects.size() == 1) {
      finding.set("replaces", aspects.get(0).pattern());
    } else {
      finding.notes.add("Its aspect does not show. Name its @Around method in 'replaces'.");
    }
    Set<String> attributes =
        lineage.outline(annotation).map(type -> type.methods).orElseGet(ArrayList::new).stream()
            .map(attribute -> attribute.name)
            .collect(Collectors.toSet());
    return Mappings.homeMade(finding, attributes);
  }

  /** An aspect names its annotation as a parameter's type, or in a pointcut's text. */
  private List<Method> aspectsOf(String annotation) {
    String simple = annotation.replaceAll(".*[.$]", "");
    Pattern named = Pattern.compile("[/$.(]" + Pattern.quote(simple) + "[;)]");
    List<Method> aspects = new ArrayList<>(advice);
    aspects.removeIf(around -> !mentions(around.node, named));
    if (aspects.isEmpty()) {
      aspects.addAll(advice);
      aspects.removeIf(
          around -> around.owner.methods.stream().noneMatch(other -> mentions(other, named)));
    }
    return aspects;
  }

  private static boolean mentions(MethodNode method, Pattern annotation) {
    return annotation.matcher(method.desc).find()
        || Schedule.annotations(method).stream()
            .anyMatch(pointcut -> annotation.matcher(String.valueOf(pointcut.values)).find());
  }
}
