package dev.lockweave.cli.scan;

import dev.lockweave.bytecode.AnnotationNodes;
import dev.lockweave.bytecode.ClassIndex;
import dev.lockweave.bytecode.Instruction;
import dev.lockweave.bytecode.MethodCode;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;

/**
 * Tells the code that runs once on each node from that which runs for each request or session. A
 * task that the former schedules is one job. The latter makes many, which one rule would mix up.
 */
final class StartUpCode {
  private static final int MAX_DEPTH = 8;

  private static final Pattern LIFECYCLE_ANNOTATION =
      Pattern.compile("PostConstruct|Bean|Autowired|Inject|Resource|Activate");

  /** What a framework passes to a method that it calls at the start. */
  private static final Pattern START_UP_PARAMETER =
      Pattern.compile(
          ".*\\.((Application(Ready|Started)|ContextRefreshed|ServletContext|Startup)Event"
              + "|ApplicationArguments|ApplicationContext|BundleContext|Servlet(Config|Context)"
              + "|FilterConfig|ScheduledTaskRegistrar|Timer|\\w*Schedule\\w*)|java\\.lang\\.String\\[]");

  private static final Pattern MANY_INSTANCES =
      Pattern.compile(
          "(Request|Session|Conversation|View|Step|Job)Scoped?|State(less|ful)|ServerEndpoint");

  private final ClassIndex index;
  private final CodeReferences references;

  StartUpCode(ClassIndex index, CodeReferences references) {
    this.index = index;
    this.references = references;
  }

  boolean runsOnce(Instruction instruction) {
    return runsOnce(instruction, 0);
  }

  /** Whether the application's code creates the class at most once, and then at the start. */
  boolean isCreatedOnce(String type) {
    return isCreatedOnce(type, 0);
  }

  private boolean isCreatedOnce(String type, int depth) {
    List<Instruction> creations = references.creationsOf(type);
    return creations.isEmpty() || (creations.size() == 1 && runsOnce(creations.get(0), depth + 1));
  }

  private boolean runsOnce(Instruction instruction, int depth) {
    MethodCode method = instruction.method;
    if (depth > MAX_DEPTH || instruction.isInLoop()) {
      return false;
    }
    if (instruction.caller != null) {
      return runsOnce(instruction.caller, depth + 1);
    }
    // Spring runs a @Bean method once, however often other such methods call it.
    boolean isBean = AnnotationNodes.find(AnnotationNodes.on(method.node), "Bean").isPresent();
    List<Instruction> callers = references.callersOf(method);
    if (!isBean && !callers.isEmpty()) {
      // A lambda or a method reference can be called any number of times.
      return callers.size() == 1
          && callers.get(0).call() != null
          && runsOnce(callers.get(0), depth + 1);
    }
    return isCalledAtStart(method)
        && !hasNarrowScope(AnnotationNodes.on(method.node))
        && (method.isStatic() || hasOneInstance(method.owner.name, depth));
  }

  private boolean hasOneInstance(String type, int depth) {
    return !index
            .declaration(type)
            .map(one -> hasNarrowScope(AnnotationNodes.on(one)))
            .orElse(false)
        && references.subtypesOf(type).size() <= 1
        && isCreatedOnce(type, depth);
  }

  /** For a method that nothing in the application calls, so that a framework must. */
  private static boolean isCalledAtStart(MethodCode method) {
    List<AnnotationNode> annotations = AnnotationNodes.on(method.node);
    if (method.node.name.startsWith("<")
        || annotations.stream().anyMatch(one -> is(LIFECYCLE_ANNOTATION, one))) {
      return true;
    }
    Type[] parameters = Type.getArgumentTypes(method.node.desc);
    boolean takesStartUpParameters =
        Arrays.stream(parameters).allMatch(type -> isStartUpParameter(type.getClassName()));
    return takesStartUpParameters
        && annotations.stream()
            .allMatch(one -> !isEntryPoint(one) || listensToStartUp(one, parameters.length));
  }

  /** Any annotation that a framework reads may mark a request handler or a job. */
  private static boolean isEntryPoint(AnnotationNode annotation) {
    return !AnnotationNodes.simpleName(annotation).matches("Order|Async|Deprecated|JvmStatic");
  }

  private static boolean listensToStartUp(AnnotationNode annotation, int parameters) {
    return AnnotationNodes.simpleName(annotation).equals("EventListener")
        && (parameters > 0
            || String.valueOf(annotation.values)
                .matches(".*/(Application(Ready|Started)|ContextRefreshed)Event;.*"));
  }

  private static boolean isStartUpParameter(String className) {
    return START_UP_PARAMETER.matcher(className).matches();
  }

  private static boolean hasNarrowScope(List<AnnotationNode> annotations) {
    return annotations.stream()
        .anyMatch(
            one ->
                is(MANY_INSTANCES, one)
                    || (AnnotationNodes.simpleName(one).equals("Scope")
                        && String.valueOf(one.values).matches(".*(prototype|request|session).*")));
  }

  private static boolean is(Pattern simpleNames, AnnotationNode annotation) {
    return simpleNames.matcher(AnnotationNodes.simpleName(annotation)).matches();
  }
}
