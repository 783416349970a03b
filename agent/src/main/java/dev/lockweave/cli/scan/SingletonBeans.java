package dev.lockweave.cli.scan;

import dev.lockweave.bytecode.AnnotationNodes;
import dev.lockweave.bytecode.ClassIndex;
import dev.lockweave.bytecode.Instruction;
import dev.lockweave.bytecode.MethodCode;
import dev.lockweave.cli.application.ApplicationClasses;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Drafts rules that carry the read and write locks of a {@code @Singleton} EJB across nodes. */
final class SingletonBeans {
  /** Containers wait from 5 s to for ever. Two beans that call each other need some limit. */
  private static final String DEFAULT_WAIT = "30s";

  private static final Pattern CALLED_WITHOUT_LOCK =
      Pattern.compile(
          "PostConstruct|PreDestroy|AroundInvoke|AroundTimeout|Inject|EJB|Resource|Persistence\\w+");
  private static final Pattern TIMER_CALLBACK = Pattern.compile("Schedules?|Timeout");

  private final ClassNode bean;
  private final ApplicationClasses application;
  private final ClassIndex index;

  /** By name and descriptor. */
  private final Map<String, MethodCode> lockedMethods = new LinkedHashMap<>();

  private SingletonBeans(ClassNode bean, ApplicationClasses application) {
    this.bean = bean;
    this.application = application;
    this.index = application.index();
    for (ClassNode type : index.hierarchy(bean.name)) {
      index.methodsOf(type.name).stream()
          .filter(SingletonBeans::isLockedByContainer)
          .forEach(
              method -> lockedMethods.putIfAbsent(method.node.name + method.node.desc, method));
    }
  }

  static List<Finding> in(String className, ApplicationClasses application) {
    return application
        .index()
        .declaration(className)
        .filter(SingletonBeans::isContainerManaged)
        .map(bean -> new SingletonBeans(bean, application).findings())
        .orElse(Collections.emptyList());
  }

  private static boolean isContainerManaged(ClassNode type) {
    List<AnnotationNode> annotations = AnnotationNodes.on(type);
    return AnnotationNodes.find(annotations, "ejb/Singleton").isPresent()
        && !AnnotationNodes.find(annotations, "ejb/ConcurrencyManagement")
            .filter(management -> AnnotationNodes.text(management, "value", "").equals("BEAN"))
            .isPresent();
  }

  private static boolean isLockedByContainer(MethodCode method) {
    int access = method.node.access;
    return (access & (Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC)) == 0
        && !method.node.name.startsWith("<")
        && !InJvmLocks.OBJECT_METHODS.contains(method.node.name + method.node.desc)
        && ((access & Opcodes.ACC_PUBLIC) != 0 || has(method, TIMER_CALLBACK))
        && !has(method, CALLED_WITHOUT_LOCK);
  }

  private List<Finding> findings() {
    List<Finding> findings = new ArrayList<>();
    long writers = lockedMethods.values().stream().filter(this::needsWriteLock).count();
    if (writers > 0) {
      lockedMethods
          .values()
          .forEach(code -> findings.add(finding(code, writers < lockedMethods.size())));
    }
    return findings;
  }

  private Finding finding(MethodCode code, boolean beanHasReaders) {
    ScannedMethod method = ScannedMethod.of(code, application);
    String beanName = ScannedMethod.className(bean.name);
    String pattern = method.patternIn(bean.name);
    String lock = isReadLocked(code) ? "read" : "write";
    Finding finding =
        new Finding(
                "A method of a @Singleton EJB, whose " + lock + " lock holds on one node only.",
                pattern,
                method.signature())
            .set("method", pattern)
            .set("name", beanName + ".singleton");
    if (beanHasReaders) {
      finding.set("type", needsWriteLock(code) ? "write" : "read");
    }
    if (isReadLocked(code) && needsWriteLock(code)) {
      finding.note("It calls one of the bean's write methods, and a read lock cannot be upgraded.");
    }
    finding.set(
        "wait",
        annotation(code, "ejb/AccessTimeout").map(SingletonBeans::waitOf).orElse(DEFAULT_WAIT));
    InMemoryState.warnOfUse(finding, method, "");
    return finding;
  }

  private static String waitOf(AnnotationNode accessTimeout) {
    long amount = Long.parseLong(AnnotationNodes.text(accessTimeout, "value", "0"));
    TimeUnit unit = TimeUnit.valueOf(AnnotationNodes.text(accessTimeout, "unit", "MILLISECONDS"));
    return amount < 0 ? "forever" : unit.toMillis(amount) + "ms";
  }

  private boolean needsWriteLock(MethodCode method) {
    return reachesWriter(method, new HashSet<>());
  }

  /** The container does not see a call on {@code this}, but the agent does. */
  private boolean reachesWriter(MethodCode method, Set<MethodCode> visited) {
    if (!visited.add(method)) {
      return false;
    } else if (lockedMethods.containsValue(method) && !isReadLocked(method)) {
      return true;
    }
    for (Instruction instruction : method.instructions()) {
      MethodInsnNode call = instruction.call();
      Handle lambda = instruction.lambdaBody();
      Optional<MethodCode> called = Optional.empty();
      if (call != null && index.isSubtype(bean.name, call.owner)) {
        called = index.method(bean.name, call.name, call.desc);
      } else if (lambda != null && index.isSubtype(bean.name, lambda.getOwner())) {
        called = index.method(bean.name, lambda.getName(), lambda.getDesc());
      }
      if (called.isPresent() && reachesWriter(called.get(), visited)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isReadLocked(MethodCode method) {
    return annotation(method, "ejb/Lock")
        .filter(lock -> AnnotationNodes.text(lock, "value", "WRITE").equals("READ"))
        .isPresent();
  }

  /** The method's own, or else that of the class that declares it. */
  private static Optional<AnnotationNode> annotation(MethodCode method, String name) {
    List<AnnotationNode> annotations = AnnotationNodes.on(method.node);
    annotations.addAll(AnnotationNodes.on(method.owner));
    return AnnotationNodes.find(annotations, name);
  }

  private static boolean has(MethodCode method, Pattern simpleNames) {
    return AnnotationNodes.on(method.node).stream()
        .anyMatch(one -> simpleNames.matcher(AnnotationNodes.simpleName(one)).matches());
  }
}
