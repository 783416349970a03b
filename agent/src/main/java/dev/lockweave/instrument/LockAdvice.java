package dev.lockweave.instrument;

import static dev.lockweave.instrument.CodeBuilder.OBJECT;
import static dev.lockweave.instrument.CodeBuilder.THROWABLE;

import dev.lockweave.instrument.match.MethodDeclaration;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/**
 * Puts this code around the body of a woven method:
 *
 * <pre>{@code
 * Object call = LockweaveBridge.enter(Owner.class, id, this, new Object[] {arguments});
 * try {
 *   result = LockweaveBridge.skipsBody(call) ? zeroOrNull : body();
 *   boxed = result;
 * } catch (Throwable thrown) {
 *   LockweaveBridge.exit(call, null, thrown);
 *   if (LockweaveBridge.suppresses(call, thrown)) {
 *     return zeroOrNull;
 *   }
 *   throw thrown;
 * }
 * Object replacement = LockweaveBridge.exit(call, boxed, null);
 * return replacement == boxed ? result : (Result) replacement;
 * }</pre>
 *
 * <p>The call travels from entry to exit in a local variable, so a reload or a detach in between
 * cannot change which locks are released. The result is boxed inside the {@code try}, because that
 * can run out of memory. It is cast only if it was replaced, because the method may have no access
 * to its own return type.
 */
final class LockAdvice {

  private static final String ENTER =
      "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;";
  private static final String EXIT =
      "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Throwable;)Ljava/lang/Object;";

  /** Three arguments of {@code enter}, the array twice, an index and a {@code long}. */
  private static final int MAX_STACK = 8;

  private final String owner;
  private final int version;
  private final MethodNode method;
  private final Type returnType;

  // The advice's variables come after the body's, so those need no new numbers.
  private final int callSlot;
  private final int boxedOrThrownSlot;
  private final int resultSlot;

  private final LabelNode tryStart = new LabelNode();
  private final LabelNode skipped = new LabelNode();
  private final LabelNode returned = new LabelNode();

  private LockAdvice(String owner, int version, MethodNode method) {
    this.owner = owner;
    this.version = version;
    this.method = method;
    this.returnType = Type.getReturnType(method.desc);
    this.callSlot = method.maxLocals;
    this.boxedOrThrownSlot = callSlot + 1;
    this.resultSlot = callSlot + 2;
  }

  static void addTo(String owner, int version, MethodNode method) {
    LockAdvice advice = new LockAdvice(owner, version, method);
    advice.adaptBody();
    advice.addEntry();
    advice.addExit();
    method.maxLocals = advice.resultSlot + advice.returnType.getSize();
    method.maxStack = Math.max(method.maxStack, MAX_STACK);
  }

  /** Turns each return into a jump to the exit, and adds the call's variable to each frame. */
  private void adaptBody() {
    Frame<BasicValue>[] states;
    try {
      states = new Analyzer<>(new BasicInterpreter()).analyze(owner, method);
    } catch (AnalyzerException e) {
      throw new IllegalArgumentException(method.name + " is invalid: " + e.getMessage(), e);
    }
    AbstractInsnNode[] body = method.instructions.toArray();
    for (int i = 0; i < body.length; i++) {
      int opcode = body[i].getOpcode();
      boolean isReachable = states[i] != null;
      if (body[i] instanceof FrameNode) {
        FrameNode frame = (FrameNode) body[i];
        frame.local = withCall(frame.local);
      } else if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN && isReachable) {
        method.instructions.insert(body[i], jumpToExit(states[i]));
        method.instructions.remove(body[i]);
      }
    }
  }

  /** A return may leave other values under its result, but a jump must not. */
  private InsnList jumpToExit(Frame<BasicValue> state) {
    CodeBuilder code = new CodeBuilder(version);
    int leftOver = state.getStackSize() - (CodeBuilder.isVoid(returnType) ? 0 : 1);
    if (leftOver > 0) {
      code.store(returnType, resultSlot);
      for (int i = leftOver - 1; i >= 0; i--) {
        code.add(state.getStack(i).getSize() == 2 ? Opcodes.POP2 : Opcodes.POP);
      }
      code.load(returnType, resultSlot);
    }
    return code.jump(Opcodes.GOTO, returned).build();
  }

  private void addEntry() {
    CodeBuilder code = new CodeBuilder(version);
    LabelNode start = new LabelNode();
    code.add(start);
    moveDebugInfoTo(start, code);
    String className = owner.replace('/', '.');
    code.pushClass(owner);
    code.add(new LdcInsnNode(MethodDeclaration.id(className, method.name, method.desc)));
    int slot = 0;
    if (Modifier.isStatic(method.access)) {
      code.add(Opcodes.ACONST_NULL);
    } else {
      code.load(OBJECT, slot++);
    }
    Type[] arguments = Type.getArgumentTypes(method.desc);
    code.push(arguments.length).add(new TypeInsnNode(Opcodes.ANEWARRAY, OBJECT.getInternalName()));
    for (int i = 0; i < arguments.length; i++) {
      code.add(Opcodes.DUP).push(i).load(arguments[i], slot).box(arguments[i]).add(Opcodes.AASTORE);
      slot += arguments[i].getSize();
    }
    code.callBridge("enter", ENTER).store(OBJECT, callSlot).add(tryStart);
    code.load(OBJECT, callSlot).callBridge("skipsBody", "(Ljava/lang/Object;)Z");
    method.instructions.insert(code.jump(Opcodes.IFNE, skipped).build());
  }

  /** A thread that waits for its lock then shows the method's first line, and its arguments. */
  private void moveDebugInfoTo(LabelNode start, CodeBuilder code) {
    AbstractInsnNode first = method.instructions.getFirst();
    for (LocalVariableNode variable : method.localVariables) {
      if (variable.start.equals(first)) {
        variable.start = start;
      }
    }
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof LineNumberNode) {
        code.add(new LineNumberNode(((LineNumberNode) instruction).line, start));
        return;
      }
    }
  }

  private void addExit() {
    Object[] locals = withCall(Collections.emptyList()).toArray();
    LabelNode tryEnd = new LabelNode();
    CodeBuilder code = new CodeBuilder(version);
    code.target(skipped, locals, Type.VOID_TYPE).pushDefault(returnType);
    if (CodeBuilder.isVoid(returnType)) {
      // Two frames cannot describe the same place.
      code.add(returned).add(tryEnd).load(OBJECT, callSlot);
      code.add(Opcodes.ACONST_NULL).add(Opcodes.ACONST_NULL).callBridge("exit", EXIT);
      code.add(Opcodes.POP).add(Opcodes.RETURN);
    } else {
      LabelNode replaced = new LabelNode();
      code.target(returned, locals, returnType).store(returnType, resultSlot);
      code.load(returnType, resultSlot).box(returnType).store(OBJECT, boxedOrThrownSlot);
      code.add(tryEnd).load(OBJECT, callSlot).load(OBJECT, boxedOrThrownSlot);
      code.add(Opcodes.ACONST_NULL).callBridge("exit", EXIT);
      code.add(Opcodes.DUP).load(OBJECT, boxedOrThrownSlot).jump(Opcodes.IF_ACMPNE, replaced);
      code.add(Opcodes.POP).load(returnType, resultSlot).returnValue(returnType);
      code.target(replaced, locals, OBJECT).castTo(returnType).returnValue(returnType);
    }

    LabelNode handler = new LabelNode();
    LabelNode suppressed = new LabelNode();
    code.target(handler, locals, THROWABLE).store(THROWABLE, boxedOrThrownSlot);
    code.load(OBJECT, callSlot).add(Opcodes.ACONST_NULL).load(THROWABLE, boxedOrThrownSlot);
    code.callBridge("exit", EXIT).add(Opcodes.POP);
    code.load(OBJECT, callSlot).load(THROWABLE, boxedOrThrownSlot);
    code.callBridge("suppresses", "(Ljava/lang/Object;Ljava/lang/Throwable;)Z");
    code.jump(Opcodes.IFNE, suppressed).load(THROWABLE, boxedOrThrownSlot).add(Opcodes.ATHROW);
    code.target(suppressed, locals, Type.VOID_TYPE).pushDefault(returnType).returnValue(returnType);
    method.instructions.add(code.build());
    // The last in the table, so that the body's own handlers come first.
    method.tryCatchBlocks.add(new TryCatchBlockNode(tryStart, tryEnd, handler, null));
  }

  /** The variables of a frame, then unused ones up to the call's, and then that. */
  private List<Object> withCall(List<Object> variables) {
    List<Object> all = new ArrayList<>(variables);
    int slots = 0;
    for (Object type : variables) {
      slots += Opcodes.LONG.equals(type) || Opcodes.DOUBLE.equals(type) ? 2 : 1;
    }
    for (; slots < callSlot; slots++) {
      all.add(Opcodes.TOP);
    }
    all.add(OBJECT.getInternalName());
    return all;
  }
}
