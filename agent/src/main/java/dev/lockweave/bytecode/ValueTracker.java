package dev.lockweave.bytecode;

import java.util.List;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/**
 * Follows each value back to the instruction that made it, past variables, casts and boxing.
 *
 * <p>No instruction makes a parameter or a caught exception. The source of a parameter is a {@link
 * VarInsnNode} that holds its position, where {@code this} is the first. That of a caught exception
 * is its handler's label.
 */
final class ValueTracker extends SourceInterpreter {
  private static final Pattern RETURNS_FIRST_OPERAND =
      Pattern.compile(
          "java/lang/(StringBu\\w+\\.append|(Long|Integer)\\.(valueOf|longValue|intValue))"
              + "|java/util/Objects\\.requireNonNull");

  private final MethodNode method;

  ValueTracker(MethodNode method) {
    super(Opcodes.ASM9);
    this.method = method;
  }

  @Override
  public SourceValue newParameterValue(boolean isInstanceMethod, int slot, Type type) {
    int position = 0;
    if (slot > 0 || !isInstanceMethod) {
      position = isInstanceMethod ? 1 : 0;
      int nextSlot = position;
      for (Type parameter : Type.getArgumentTypes(method.desc)) {
        position += nextSlot < slot ? 1 : 0;
        nextSlot += parameter.getSize();
      }
    }
    return new SourceValue(type.getSize(), new VarInsnNode(Opcodes.ALOAD, position));
  }

  @Override
  public SourceValue newExceptionValue(
      TryCatchBlockNode block, Frame<SourceValue> handlerFrame, Type type) {
    return new SourceValue(1, block.handler);
  }

  @Override
  public SourceValue copyOperation(AbstractInsnNode instruction, SourceValue value) {
    return value;
  }

  @Override
  public SourceValue unaryOperation(AbstractInsnNode instruction, SourceValue value) {
    SourceValue result = super.unaryOperation(instruction, value);
    int opcode = instruction.getOpcode();
    return opcode == Opcodes.CHECKCAST || opcode == Opcodes.I2L
        ? new SourceValue(result.size, value.insns)
        : result;
  }

  @Override
  public SourceValue naryOperation(
      AbstractInsnNode instruction, List<? extends SourceValue> values) {
    SourceValue result = super.naryOperation(instruction, values);
    if (instruction instanceof MethodInsnNode) {
      MethodInsnNode call = (MethodInsnNode) instruction;
      if (RETURNS_FIRST_OPERAND.matcher(call.owner + "." + call.name).matches()) {
        return new SourceValue(result.size, values.get(0).insns);
      }
    }
    return result;
  }
}
