package dev.lockweave.cli.scan;

import dev.lockweave.adoption.AspectCollaborators;
import dev.lockweave.bytecode.ClassIndex;
import dev.lockweave.bytecode.RootPackages;
import dev.lockweave.cli.application.ApplicationClasses;
import dev.lockweave.cli.application.ClassFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/** What an aspect could be given, of the classes in an application that is not running. */
public final class ArchivedCollaborators implements AspectCollaborators {
  private final ApplicationClasses application;
  private final ClassIndex index;
  private final Map<String, List<String>> implementations = new HashMap<>();
  private final CodeReferences references;

  public ArchivedCollaborators(ApplicationClasses application) {
    this.application = application;
    this.index = application.index();
    this.references =
        new CodeReferences(
            index,
            application.classes().stream()
                .filter(file -> application.isOwn(file) || !RootPackages.isFramework(file.name))
                .collect(Collectors.toList()));
  }

  @Override
  public List<String> implementationsOf(String type) {
    return implementations.computeIfAbsent(type, this::findImplementations);
  }

  /** Advice that comes from a pointcut or from XML shows only in the running application. */
  @Override
  public boolean isProxied(String type) {
    return false;
  }

  private List<String> findImplementations(String type) {
    List<String> found = new ArrayList<>(references.subtypesOf(type));
    found.add(type);
    if (type.startsWith("com/baomidou/lock/")) {
      // lock4j's own classes, through which one of the application's may implement the type.
      found.addAll(references.subtypesOf(type.replaceFirst("/(\\w+)$", "/Default$1")));
    }
    found.removeIf(
        name ->
            !index
                .declaration(name)
                .filter(it -> (it.access & Opcodes.ACC_ABSTRACT) == 0)
                .isPresent());
    for (ClassFile file : application.ownClasses()) {
      if (file.mentions(")L" + type + ";") && createsLambda(file.name.replace('.', '/'), type)) {
        found.add(file.name.replace('.', '/'));
      }
    }
    return found;
  }

  private boolean createsLambda(String className, String type) {
    return index.methodsOf(className).stream()
        .flatMap(method -> method.instructions().stream())
        .filter(instruction -> instruction.lambdaBody() != null)
        .anyMatch(lambda -> ((InvokeDynamicInsnNode) lambda.node).desc.endsWith(")L" + type + ";"));
  }
}
