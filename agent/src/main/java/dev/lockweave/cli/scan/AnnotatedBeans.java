package dev.lockweave.cli.scan;

import dev.lockweave.bytecode.AnnotationNodes;
import dev.lockweave.cli.application.ApplicationClasses;
import dev.lockweave.cli.application.ClassFile;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** The Spring beans that annotations declare, to which an XML file can refer by name. */
final class AnnotatedBeans {
  private static final Pattern COMPONENT =
      Pattern.compile("Component|Service|Repository|(Rest)?Controller|Configuration|Named");

  private final ApplicationClasses application;
  private final Map<String, Set<String>> classesByName = new HashMap<>();
  private boolean loaded;

  AnnotatedBeans(ApplicationClasses application) {
    this.application = application;
  }

  /** With slashes. It is empty unless the name stands for exactly one class. */
  Optional<String> classOf(String beanName) {
    if (!loaded) {
      loaded = true;
      application.ownClasses().forEach(this::load);
    }
    Set<String> classes = classesByName.getOrDefault(beanName, Collections.emptySet());
    return classes.size() == 1 ? classes.stream().findFirst() : Optional.empty();
  }

  private void load(ClassFile file) {
    try {
      application.index().declaration(file.name.replace('.', '/')).ifPresent(this::addBeansOf);
    } catch (IllegalArgumentException reportedWhenScanned) {
      // It then declares no bean.
    }
  }

  private void addBeansOf(ClassNode type) {
    for (AnnotationNode annotation : AnnotationNodes.on(type)) {
      if (COMPONENT.matcher(AnnotationNodes.simpleName(annotation)).matches()) {
        add(annotation, defaultName(type.name), type.name);
      }
    }
    for (MethodNode method : type.methods) {
      AnnotationNodes.find(AnnotationNodes.on(method), "Bean")
          .ifPresent(
              bean -> add(bean, method.name, Type.getReturnType(method.desc).getInternalName()));
    }
  }

  private void add(AnnotationNode annotation, String defaultName, String className) {
    Map<String, Object> attributes = AnnotationNodes.attributes(annotation);
    Object given = attributes.getOrDefault("value", attributes.getOrDefault("name", defaultName));
    for (Object name : given instanceof List ? (List<?>) given : Collections.singleton(given)) {
      classesByName.computeIfAbsent(name.toString(), first -> new HashSet<>()).add(className);
    }
  }

  /** As Spring has it: {@code mailJob} for {@code MailJob}, but {@code SMSJob} for itself. */
  private static String defaultName(String className) {
    String name = className.substring(className.lastIndexOf('/') + 1).replace('$', '.');
    return name.length() > 1 && Character.isUpperCase(name.charAt(1))
        ? name
        : Character.toLowerCase(name.charAt(0)) + name.substring(1);
  }
}
