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
  private static final int MAX_METHODS_NAMED = 5;
  private static final Pattern KNOWN =
      Pattern.compile(
          "L(?!dev/lockweave/).*[/$](Lock4j|RLock|Klock|(Redis|Redisson|Distributed?|Cluster)Lock"
              + "|PreventRepeat|(No)?RepeatSubmit);");

  private final ClassIndex classIndex;
  private final Map<String, List<ScannedMethod>> annotatedMethods = new TreeMap<>();
  private final List<ScannedMethod> advice = new ArrayList<>();

  private LockAnnotations(ClassIndex classIndex) {
    this.classIndex = classIndex;
  }

  /** Whether a method's annotation is a lock, or marks what may be the aspect behind one. */
  static boolean isLockOrAdvice(String descriptor) {
    return descriptor.equals(AROUND)
        || ((descriptor.contains("ock") || descriptor.contains("Repeat"))
            && KNOWN.matcher(descriptor).matches());
  }

  static List<Finding> in(List<ClassFile> files, ClassIndex classIndex) {
    LockAnnotations found = new LockAnnotations(classIndex);
    files.forEach(file -> classIndex.declaration(file.name).ifPresent(found::note));
    return found.annotatedMethods.keySet().stream().map(found::adopt).collect(Collectors.toList());
  }

  private void note(ClassNode type) {
    for (MethodNode node : type.methods) {
      for (AnnotationNode annotation : ScheduleAnnotations.annotations(node)) {
        if (annotation.desc.equals(AROUND)) {
          advice.add(new ScannedMethod(type, node, classIndex));
        } else if (isLockOrAdvice(annotation.desc)) {
          annotatedMethods
              .computeIfAbsent(
                  Type.getType(annotation.desc).getClassName(), name -> new ArrayList<>())
              .add(new ScannedMethod(type, node, classIndex));
        }
      }
    }
  }

  private Finding adopt(String annotation) {
    List<ScannedMethod> methods = annotatedMethods.getOrDefault(annotation, new ArrayList<>());
    String named =
        methods.stream()
            .limit(MAX_METHODS_NAMED)
            .map(ScannedMethod::pattern)
            .collect(Collectors.joining(", "));
    Finding finding =
        new Finding(
            "A lock annotation, on " + methods.size() + " method(s).",
            "@" + annotation,
            named + (methods.size() > MAX_METHODS_NAMED ? ", ..." : ""));
    finding.set("annotation", annotation);
    if (annotation.equals(LOCK4J)) {
      return AdoptionTemplates.lock4j(finding);
    }
    List<ScannedMethod> aspects = aspectsOf(annotation);
    if (aspects.size() == 1) {
      finding.set("replaces", aspects.get(0).pattern());
    } else {
      finding.note("Its aspect does not show. Name its @Around method in 'replaces'.");
    }
    Set<String> attributes =
        classIndex
            .declaration(annotation)
            .map(type -> type.methods)
            .orElseGet(ArrayList::new)
            .stream()
            .map(attribute -> attribute.name)
            .collect(Collectors.toSet());
    return AdoptionTemplates.homeMade(finding, attributes);
  }

  /** An aspect names its annotation as a parameter's type, or in a pointcut's text. */
  private List<ScannedMethod> aspectsOf(String annotation) {
    String simpleName = annotation.replaceAll(".*[.$]", "");
    Pattern named = Pattern.compile("[/$.(]" + Pattern.quote(simpleName) + "[;)]");
    List<ScannedMethod> aspects = new ArrayList<>(advice);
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
        || ScheduleAnnotations.annotations(method).stream()
            .anyMatch(pointcut -> annotation.matcher(String.valueOf(pointcut.values)).find());
  }
}
