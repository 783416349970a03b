package dev.lockweave.cli.scan;

import dev.lockweave.cli.scan.Origin.Kind;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.analysis.Interpreter;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/** Follows each value through a method's instructions, to learn its {@link Origin}. */
final class Origins extends Interpreter<Origin> {
  /** Knows how many slots the result of each instruction takes. */
  private static final SourceInterpreter SIZES = new SourceInterpreter();

  private static final SourceValue ANY = new SourceValue(1);

  private final Method method;

  Origins(Method method) {
    super(Opcodes.ASM9);
    this.method = method;
  }

  @Override
  public @Nullable Origin newValue(@Nullable Type type) {
    if (type != null && type.getSort() == Type.VOID) {
      return null;
    }
    return Origin.unknown(type == null ? 1 : type.getSize());
  }

  @Override
  public Origin newParameterValue(boolean isInstanceMethod, int slot, Type type) {
    return isInstanceMethod && slot == 0
        ? Origin.of(Kind.THIS, "", 1)
        : Calls.argument(method.argumentIn(slot), type);
  }

  @Override
  public Origin newOperation(AbstractInsnNode instruction) {
    int size = SIZES.newOperation(instruction).size;
    Object constant = constant(instruction);
    if (constant instanceof Type) {
      return Origin.of(Kind.SHARED, ((Type) constant).getClassName() + ".class", 1);
    } else if (constant != null) {
      return Origin.of(Kind.CONSTANT, constant.toString(), size);
    } else if (instruction instanceof FieldInsnNode) {
      return field((FieldInsnNode) instruction, size);
    }
    return instruction instanceof TypeInsnNode
        ? Origin.of(Kind.NEW, ((TypeInsnNode) instruction).desc, 1)
        : Origin.unknown(size);
  }

  static @Nullable Object constant(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    if (instruction instanceof LdcInsnNode) {
      return ((LdcInsnNode) instruction).cst;
    } else if (opcode == Opcodes.BIPUSH || opcode == Opcodes.SIPUSH) {
      return ((IntInsnNode) instruction).operand;
    }
    boolean small = opcode >= Opcodes.ICONST_M1 && opcode <= Opcodes.ICONST_5;
    return small ? Integer.valueOf(opcode - Opcodes.ICONST_0) : null;
  }

  private Origin field(FieldInsnNode field, int size) {
    return Origin.of(Kind.SHARED, method.fieldName(field), size);
  }

  @Override
  public Origin copyOperation(AbstractInsnNode instruction, Origin value) {
    return value;
  }

  @Override
  public Origin unaryOperation(AbstractInsnNode instruction, Origin value) {
    int size = SIZES.unaryOperation(instruction, ANY).size;
    if (instruction.getOpcode() == Opcodes.CHECKCAST || instruction.getOpcode() == Opcodes.I2L) {
      return value.sized(size);
    } else if (instruction.getOpcode() != Opcodes.GETFIELD) {
      return Origin.unknown(size);
    }
    FieldInsnNode field = (FieldInsnNode) instruction;
    if (value.kind == Kind.ARGUMENT) {
      return Calls.argument(value.text + "." + field.name, Type.getType(field.desc));
    }
    Origin shared = field(field, size);
    return value.kind == Kind.THIS
        ? shared
        : Origin.from(Kind.SHARED, shared.text, Collections.singletonList(value)).sized(size);
  }

  @Override
  public Origin binaryOperation(AbstractInsnNode instruction, Origin left, Origin right) {
    // One stripe of an array of locks stands for many values, so the index is no key.
    return instruction.getOpcode() == Opcodes.AALOAD && left.kind == Kind.SHARED
        ? Origin.from(Kind.SHARED, left.text, Collections.singletonList(Origin.unknown(1)))
        : Origin.unknown(SIZES.binaryOperation(instruction, ANY, ANY).size);
  }

  @Override
  public Origin ternaryOperation(AbstractInsnNode instruction, Origin a, Origin b, Origin c) {
    return Origin.unknown(1);
  }

  @Override
  public Origin naryOperation(AbstractInsnNode instruction, List<? extends Origin> values) {
    if (instruction instanceof MethodInsnNode) {
      return Calls.result((MethodInsnNode) instruction, values);
    }
    boolean joins =
        instruction instanceof InvokeDynamicInsnNode
            && ((InvokeDynamicInsnNode) instruction).name.equals("makeConcatWithConstants");
    return joins
        ? Calls.joined(
            ((InvokeDynamicInsnNode) instruction)
                .bsmArgs[0]
                .toString()
                .replaceAll("\\p{Cntrl}", ""),
            values)
        : Origin.unknown(SIZES.naryOperation(instruction, Collections.emptyList()).size);
  }

  @Override
  public void returnOperation(AbstractInsnNode instruction, Origin value, Origin expected) {}

  /** A lock that is looked up, and made anew where it was absent, is the one looked up. */
  @Override
  public Origin merge(Origin one, Origin other) {
    if (one.equals(other) || (one.kind == Kind.SHARED && other.kind == Kind.NEW)) {
      return one;
    }
    return one.kind == Kind.NEW && other.kind == Kind.SHARED
        ? other
        : Origin.unknown(Math.min(one.getSize(), other.getSize()));
  }
}
