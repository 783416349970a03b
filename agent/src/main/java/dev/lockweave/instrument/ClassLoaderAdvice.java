package dev.lockweave.instrument;

import static dev.lockweave.instrument.CodeBuilder.OBJECT;
import static dev.lockweave.instrument.CodeBuilder.THROWABLE;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Makes {@link ClassLoader} call the {@link ClassDefinitionGuard}. {@code addClass} begins with
 * {@code LockweaveBridge.register(this, type)}, and {@code defineClass} becomes this:
 *
 * <pre>{@code
 * byte[] woven = LockweaveBridge.define(this, name, bytes, offset, length, null);
 * while (true) {
 *   if (woven != null) {
 *     bytes = woven; offset = 0; length = woven.length;
 *   }
 *   try {
 *     return body();
 *   } catch (Throwable thrown) {
 *     woven = LockweaveBridge.define(this, name, bytes, offset, length, thrown);
 *     if (woven == null) {
 *       throw thrown;
 *     }
 *   }
 * }
 * }</pre>
 */
final class ClassLoaderAdvice {

  private static final Set<String> METHOD_IDS =
      new HashSet<>(
          Arrays.asList(
              "java.lang.ClassLoader.defineClass(Ljava/lang/String;[BIILjava/security/ProtectionDomain;)Ljava/lang/Class;",
              "java.lang.ClassLoader.addClass(Ljava/lang/Class;)V"));

  private static final String DEFINE =
      "(Ljava/lang/ClassLoader;Ljava/lang/String;[BIILjava/lang/Throwable;)[B";
  private static final Type BYTE_ARRAY = Type.getType("[B");

  // The variables of defineClass.
  private static final int THIS = 0;
  private static final int NAME = 1;
  private static final int BYTES = 2;
  private static final int OFFSET = 3;
  private static final int LENGTH = 4;

  private ClassLoaderAdvice() {}

  static byte[] weave(byte[] classFile) {
    return AdviceWeaver.weave(classFile, METHOD_IDS, ClassLoaderAdvice::addTo);
  }

  private static void addTo(String owner, int version, MethodNode method) {
    if (method.name.equals("addClass")) {
      CodeBuilder entry = new CodeBuilder(version).load(OBJECT, THIS).load(OBJECT, 1);
      entry.callBridge("register", "(Ljava/lang/ClassLoader;Ljava/lang/Class;)V");
      method.instructions.insert(entry.build());
    } else {
      addToDefineClass(owner, version, method);
    }
    method.maxStack = Math.max(method.maxStack, 7);
  }

  private static void addToDefineClass(String owner, int version, MethodNode method) {
    Object[] arguments = {
      owner,
      "java/lang/String",
      "[B",
      Opcodes.INTEGER,
      Opcodes.INTEGER,
      "java/security/ProtectionDomain"
    };
    LabelNode attempt = new LabelNode();
    LabelNode unchanged = new LabelNode();
    LabelNode tryStart = new LabelNode();
    CodeBuilder entry = loadArguments(new CodeBuilder(version)).add(Opcodes.ACONST_NULL);
    entry.callBridge("define", DEFINE).target(attempt, arguments, BYTE_ARRAY);
    entry.add(Opcodes.DUP).jump(Opcodes.IFNULL, unchanged);
    entry.add(Opcodes.DUP).store(BYTE_ARRAY, BYTES).push(0).store(Type.INT_TYPE, OFFSET);
    entry.add(Opcodes.DUP).add(Opcodes.ARRAYLENGTH).store(Type.INT_TYPE, LENGTH);
    entry.target(unchanged, arguments, BYTE_ARRAY).add(Opcodes.POP).add(tryStart);
    method.instructions.insert(entry.build());

    int thrown = method.maxLocals++;
    LabelNode handler = new LabelNode();
    CodeBuilder exit = new CodeBuilder(version).target(handler, arguments, THROWABLE);
    loadArguments(exit.store(THROWABLE, thrown)).load(THROWABLE, thrown);
    exit.callBridge("define", DEFINE).add(Opcodes.DUP).jump(Opcodes.IFNONNULL, attempt);
    exit.load(THROWABLE, thrown).add(Opcodes.ATHROW);
    method.instructions.add(exit.build());
    method.tryCatchBlocks.add(new TryCatchBlockNode(tryStart, handler, handler, null));
  }

  private static CodeBuilder loadArguments(CodeBuilder code) {
    code.load(OBJECT, THIS).load(OBJECT, NAME).load(BYTE_ARRAY, BYTES);
    return code.load(Type.INT_TYPE, OFFSET).load(Type.INT_TYPE, LENGTH);
  }
}
