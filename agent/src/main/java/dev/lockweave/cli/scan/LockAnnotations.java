package dev.lockweave.cli.scan;

import dev.lockweave.adoption.AspectInspector;
import dev.lockweave.bytecode.AnnotationNodes;
import dev.lockweave.bytecode.ClassIndex;
import dev.lockweave.bytecode.Instruction;
import dev.lockweave.bytecode.MethodCode;
import dev.lockweave.bytecode.RootPackages;
import dev.lockweave.cli.application.ApplicationClasses;
import dev.lockweave.cli.application.ClassFile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodNode;

/**
 * Finds an application's lock annotations: those whose aspect takes a lock, and well-known ones.
 */
final class LockAnnotations {
  private static final String LOCK4J = "Lcom/baomidou/lock/annotation/Lock4j;";
  private static final int MAX_METHODS_NAMED = 5;
  private static final Pattern WELL_KNOWN =
      Pattern.compile(
          ".*[/$](RLock|Klock|(Redis|Redisson|Distributed?|Cluster)Lock"
              + "|PreventRepeat|(No)?RepeatSubmit);");

  private final ApplicationClasses application;
  private final ClassIndex index;
  private final AdoptionDrafter drafter;
  private final ArchivedCollaborators collaborators;

  /** By an annotation's descriptor, the classes that have it on a method. */
  private final Map<String, Set<String>> users = new ConcurrentHashMap<>();

  LockAnnotations(ApplicationClasses application, ApplicationProperties properties) {
    this.application = application;
    this.index = application.index();
    this.drafter = new AdoptionDrafter(index, properties);
    this.collaborators = new ArchivedCollaborators(application);
  }

  void recordUse(String descriptor, ClassFile user) {
    users
        .computeIfAbsent(descriptor, first -> new ConcurrentSkipListSet<>())
        .add(user.name.replace('.', '/'));
  }

  List<Finding> findings(List<ClassFile> scanned) {
    List<String> annotations =
        users.keySet().stream()
            .filter(descriptor -> !descriptor.matches("L(dev/lockweave|net/javacrumbs)/.*"))
            .sorted()
            .collect(Collectors.toList());
    Map<MethodCode, AspectInspector> aspects = lockingAspects(scanned, annotations);
    List<Finding> findings = new ArrayList<>();
    for (String annotation : annotations) {
      Map<MethodCode, AspectInspector> own = new LinkedHashMap<>(aspects);
      own.entrySet().removeIf(aspect -> !serves(aspect.getKey(), aspect.getValue(), annotation));
      if (annotation.equals(LOCK4J)) {
        findings.add(drafter.lock4j(newFinding(annotation), collaborators));
      } else if (own.size() == 1) {
        own.forEach(
            (advice, aspect) ->
                findings.add(drafter.homeMade(newFinding(annotation), annotation, advice, aspect)));
      } else if (!own.isEmpty()) {
        findings.add(
            newFinding(annotation).noRule("Several aspects lock for it: " + own.keySet() + "."));
      } else if (WELL_KNOWN.matcher(annotation).matches()) {
        findings.add(
            newFinding(annotation)
                .noRule("No aspect that locks for it was found, so its keys are not known."));
      }
    }
    return findings;
  }

  /** A library that defines an annotation usually has its aspect too. */
  private Map<MethodCode, AspectInspector> lockingAspects(
      List<ClassFile> scanned, List<String> annotations) {
    Set<String> libraries =
        annotations.stream()
            .filter(
                one ->
                    WELL_KNOWN.matcher(one).matches()
                        || !RootPackages.isFramework(one.substring(1)))
            .map(one -> application.find(Type.getType(one).getClassName()))
            .filter(file -> file != null && !application.isOwn(file))
            .map(file -> file.origin)
            .collect(Collectors.toSet());
    Collection<ClassFile> files = new LinkedHashSet<>(scanned);
    application.classes().stream()
        .filter(file -> libraries.contains(file.origin))
        .forEach(files::add);
    List<ClassFile> withAdvice =
        files.parallelStream()
            .filter(
                file ->
                    file.mentions("ProceedingJoinPoint;") || file.mentions("/MethodInterceptor"))
            .collect(Collectors.toList());
    Map<MethodCode, AspectInspector> aspects = new LinkedHashMap<>();
    for (ClassFile file : withAdvice) {
      for (MethodCode method : index.methodsOf(file.name.replace('.', '/'))) {
        if (isAdvice(method.node)) {
          AspectInspector inspector = new AspectInspector(index, collaborators, method);
          if (!inspector.acquires().isEmpty()) {
            aspects.put(method, inspector);
          }
        }
      }
    }
    return aspects;
  }

  private static boolean isAdvice(MethodNode method) {
    return AnnotationNodes.find(AnnotationNodes.on(method), "Around").isPresent()
        || (method.name.equals("invoke") && AspectInspector.takesJoinPoint(method));
  }

  /** Advice names its annotation as a parameter, in its pointcut, or where it looks it up. */
  private static boolean serves(MethodCode advice, AspectInspector inspector, String annotation) {
    if (advice.node.desc.contains(annotation)) {
      return true;
    }
    String pointcut = pointcutText(advice.node);
    for (MethodNode named : advice.owner.methods) {
      if (pointcut.contains(named.name + "(")) {
        pointcut += pointcutText(named);
      }
    }
    String simpleName = annotation.replaceAll(".*[/$]|^L|;", "");
    if (pointcut.contains("@")) {
      return Pattern.compile("[@.($ ]" + Pattern.quote(simpleName) + "[ )]")
          .matcher(pointcut)
          .find();
    }
    return inspector.instructions().stream()
        .map(Instruction::constant)
        .anyMatch(Type.getType(annotation)::equals);
  }

  private static String pointcutText(MethodNode method) {
    return AnnotationNodes.on(method).stream()
        .map(annotation -> AnnotationNodes.text(annotation, "value", ""))
        .collect(Collectors.joining(" "));
  }

  private Finding newFinding(String annotation) {
    List<String> methods = new ArrayList<>();
    for (String user : users.getOrDefault(annotation, Collections.emptySet())) {
      index
          .declaration(user)
          .ifPresent(
              type ->
                  type.methods.stream()
                      .filter(
                          one ->
                              AnnotationNodes.on(one).stream()
                                  .anyMatch(it -> it.desc.equals(annotation)))
                      .forEach(one -> methods.add(new ScannedMethod(type, one, index).pattern())));
    }
    String name = Type.getType(annotation).getClassName();
    String named = methods.stream().limit(MAX_METHODS_NAMED).collect(Collectors.joining(", "));
    return new Finding(
            "A lock annotation, on " + methods.size() + " method(s).",
            "@" + name,
            named + (methods.size() > MAX_METHODS_NAMED ? ", ..." : ""))
        .set("annotation", name);
  }
}
