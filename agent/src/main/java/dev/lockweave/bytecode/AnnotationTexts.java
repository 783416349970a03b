package dev.lockweave.bytecode;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;

/** Searches the text attributes of the annotations on a class and on its methods. */
public final class AnnotationTexts {
  private AnnotationTexts() {}

  /**
   * Whether an annotation of the class or of one of its methods has a text that passes the test.
   *
   * @param packagePrefix the start of the internal names of the annotations that count
   * @param test takes an attribute's name and one of its texts
   */
  public static boolean anyMatch(
      byte[] classFile, String packagePrefix, BiPredicate<String, String> test) {
    ClassNode type = new ClassNode();
    ClassFiles.reader(classFile).accept(type, ClassReader.SKIP_CODE);
    List<AnnotationNode> annotations = new ArrayList<>(AnnotationNodes.on(type));
    type.methods.forEach(method -> annotations.addAll(AnnotationNodes.on(method)));
    annotations.removeIf(annotation -> !annotation.desc.startsWith('L' + packagePrefix));
    return matches("", annotations, test);
  }

  private static boolean matches(String name, Object value, BiPredicate<String, String> test) {
    if (value instanceof List) {
      return ((List<?>) value).stream().anyMatch(element -> matches(name, element, test));
    } else if (value instanceof AnnotationNode) {
      Map<String, Object> attributes = AnnotationNodes.attributes((AnnotationNode) value);
      return attributes.entrySet().stream()
          .anyMatch(attribute -> matches(attribute.getKey(), attribute.getValue(), test));
    }
    return value instanceof String && test.test(name, (String) value);
  }
}
