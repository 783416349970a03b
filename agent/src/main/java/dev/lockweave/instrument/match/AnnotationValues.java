package dev.lockweave.instrument.match;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Reads an annotation's attributes as plain values, so that its class need not be present. */
final class AnnotationValues extends AnnotationVisitor {
  private final BiConsumer<String, Object> consumer;

  AnnotationValues(BiConsumer<String, Object> consumer) {
    super(Opcodes.ASM9);
    this.consumer = consumer;
  }

  @Override
  public void visit(String name, Object value) {
    if (value.getClass().isArray()) {
      // ASM gives an array of primitives in one piece.
      AnnotationVisitor elements = visitArray(name);
      for (int i = 0; i < Array.getLength(value); i++) {
        elements.visit(name, Array.get(value, i));
      }
    } else {
      consumer.accept(name, value instanceof Type ? ((Type) value).getClassName() : value);
    }
  }

  @Override
  public void visitEnum(String name, String type, String constant) {
    consumer.accept(name, constant);
  }

  @Override
  public AnnotationVisitor visitAnnotation(String name, String type) {
    Map<String, Object> nested = new LinkedHashMap<>();
    consumer.accept(name, nested);
    return new AnnotationValues(nested::put);
  }

  @Override
  public AnnotationVisitor visitArray(String name) {
    List<Object> elements = new ArrayList<>();
    consumer.accept(name, elements);
    return new AnnotationValues((unnamed, element) -> elements.add(element));
  }
}
