package dev.lockweave.cli.scan;

import dev.lockweave.bytecode.Instruction;
import dev.lockweave.cli.scan.ValueOrigin.OriginKind;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.analysis.Interpreter;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/** Follows each value through a method's instructions, to learn its {@link ValueOrigin}. */
final class OriginInterpreter extends Interpreter<ValueOrigin> {
  /** Knows how many slots the result of each instruction takes. */
  private static final SourceInterpreter SIZES = new SourceInterpreter();

  private static final SourceValue ANY_VALUE = new SourceValue(1);

  private final ScannedMethod method;

  OriginInterpreter(ScannedMethod method) {
    super(Opcodes.ASM9);
    this.method = method;
  }

  @Override
  public @Nullable ValueOrigin newValue(@Nullable Type type) {
    if (type != null && type.getSort() == Type.VOID) {
      return null;
    }
    return ValueOrigin.unknown(type == null ? 1 : type.getSize());
  }

  @Override
  public ValueOrigin newParameterValue(boolean isInstanceMethod, int slot, Type type) {
    return isInstanceMethod && slot == 0
        ? ValueOrigin.of(OriginKind.THIS, "", 1)
        : CallOrigins.argument(method.argumentIn(slot), type);
  }

  @Override
  public ValueOrigin newOperation(AbstractInsnNode instruction) {
    int size = SIZES.newOperation(instruction).size;
    Object constant = Instruction.constant(instruction);
    if (constant instanceof Type) {
      return ValueOrigin.of(OriginKind.SHARED, ((Type) constant).getClassName() + ".class", 1);
    } else if (constant != null) {
      return ValueOrigin.of(OriginKind.CONSTANT, constant.toString(), size);
    } else if (instruction instanceof FieldInsnNode) {
      return field((FieldInsnNode) instruction, size);
    }
    return instruction instanceof TypeInsnNode
        ? ValueOrigin.of(OriginKind.NEW, ((TypeInsnNode) instruction).desc, 1)
        : ValueOrigin.unknown(size);
  }

  private ValueOrigin field(FieldInsnNode field, int size) {
    return ValueOrigin.of(OriginKind.SHARED, method.fieldName(field), size);
  }

  @Override
  public ValueOrigin copyOperation(AbstractInsnNode instruction, ValueOrigin value) {
    return value;
  }

  @Override
  public ValueOrigin unaryOperation(AbstractInsnNode instruction, ValueOrigin value) {
    int size = SIZES.unaryOperation(instruction, ANY_VALUE).size;
    if (instruction.getOpcode() == Opcodes.CHECKCAST || instruction.getOpcode() == Opcodes.I2L) {
      return value.withSize(size);
    } else if (instruction.getOpcode() != Opcodes.GETFIELD) {
      return ValueOrigin.unknown(size);
    }
    FieldInsnNode field = (FieldInsnNode) instruction;
    if (value.kind == OriginKind.ARGUMENT) {
      return CallOrigins.argument(value.text + "." + field.name, Type.getType(field.desc));
    }
    ValueOrigin shared = field(field, size);
    return value.kind == OriginKind.THIS
        ? shared
        : ValueOrigin.from(OriginKind.SHARED, shared.text, Collections.singletonList(value))
            .withSize(size);
  }

  @Override
  public ValueOrigin binaryOperation(
      AbstractInsnNode instruction, ValueOrigin left, ValueOrigin right) {
    // One stripe of an array of locks stands for many values, so the index is no key.
    return instruction.getOpcode() == Opcodes.AALOAD && left.kind == OriginKind.SHARED
        ? ValueOrigin.from(
            OriginKind.SHARED, left.text, Collections.singletonList(ValueOrigin.unknown(1)))
        : ValueOrigin.unknown(SIZES.binaryOperation(instruction, ANY_VALUE, ANY_VALUE).size);
  }

  @Override
  public ValueOrigin ternaryOperation(
      AbstractInsnNode instruction, ValueOrigin a, ValueOrigin b, ValueOrigin c) {
    return ValueOrigin.unknown(1);
  }

  @Override
  public ValueOrigin naryOperation(
      AbstractInsnNode instruction, List<? extends ValueOrigin> values) {
    if (instruction instanceof MethodInsnNode) {
      return CallOrigins.result((MethodInsnNode) instruction, values);
    }
    boolean joins =
        instruction instanceof InvokeDynamicInsnNode
            && ((InvokeDynamicInsnNode) instruction).name.equals("makeConcatWithConstants");
    return joins
        ? CallOrigins.concatenation(
            ((InvokeDynamicInsnNode) instruction)
                .bsmArgs[0]
                .toString()
                .replaceAll("\\p{Cntrl}", ""),
            values)
        : ValueOrigin.unknown(SIZES.naryOperation(instruction, Collections.emptyList()).size);
  }

  @Override
  public void returnOperation(
      AbstractInsnNode instruction, ValueOrigin value, ValueOrigin expected) {}

  /** A lock that is looked up, and created if it was absent, counts as looked up. */
  @Override
  public ValueOrigin merge(ValueOrigin one, ValueOrigin other) {
    if (one.equals(other) || (one.kind == OriginKind.SHARED && other.kind == OriginKind.NEW)) {
      return one;
    }
    return one.kind == OriginKind.NEW && other.kind == OriginKind.SHARED
        ? other
        : ValueOrigin.unknown(Math.min(one.getSize(), other.getSize()));
  }
}
