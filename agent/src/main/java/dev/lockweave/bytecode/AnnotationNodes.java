package dev.lockweave.bytecode;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** Reads annotations from ASM's tree, which keeps them in lists that may be null. */
public final class AnnotationNodes {
  private AnnotationNodes() {}

  public static List<AnnotationNode> on(MethodNode method) {
    return concat(method.visibleAnnotations, method.invisibleAnnotations);
  }

  public static List<AnnotationNode> on(ClassNode type) {
    return concat(type.visibleAnnotations, type.invisibleAnnotations);
  }

  public static List<AnnotationNode> on(FieldNode field) {
    return concat(field.visibleAnnotations, field.invisibleAnnotations);
  }

  /** The first whose name ends as given, such as {@code ejb/Lock} for both javax and jakarta. */
  public static Optional<AnnotationNode> find(List<AnnotationNode> annotations, String nameEnd) {
    return annotations.stream().filter(one -> one.desc.endsWith("/" + nameEnd + ";")).findFirst();
  }

  /** The attributes that were written. An enum constant is given by its name. */
  public static Map<String, Object> attributes(AnnotationNode annotation) {
    Map<String, Object> attributes = new LinkedHashMap<>();
    for (int i = 0; annotation.values != null && i < annotation.values.size(); i += 2) {
      Object value = annotation.values.get(i + 1);
      attributes.put(
          (String) annotation.values.get(i),
          value instanceof String[] ? ((String[]) value)[1] : value);
    }
    return attributes;
  }

  public static String text(AnnotationNode annotation, String attribute, String fallback) {
    return attributes(annotation).getOrDefault(attribute, fallback).toString();
  }

  public static String simpleName(AnnotationNode annotation) {
    return annotation.desc.replaceAll(".*[/$]|^L|;", "");
  }

  private static List<AnnotationNode> concat(
      @Nullable List<AnnotationNode> visible, @Nullable List<AnnotationNode> invisible) {
    List<AnnotationNode> all = new ArrayList<>();
    if (visible != null) {
      all.addAll(visible);
    }
    if (invisible != null) {
      all.addAll(invisible);
    }
    return all;
  }
}
