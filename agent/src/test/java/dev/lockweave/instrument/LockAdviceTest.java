package dev.lockweave.instrument;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Runs woven code of shapes that javac does not write, against a bridge that records its calls. */
public class LockAdviceTest {

  /** Stands in for the bridge, which only an agent can define. */
  public static final class RecordingBridge {
    private static final ThreadLocal<RecordingBridge> CURRENT = new ThreadLocal<>();

    final List<String> events = new ArrayList<>();
    boolean skips;
    boolean suppresses;
    Object replacement;
    RuntimeException exitFailure;

    public static Object enter(Class<?> type, String method, Object self, Object[] args) {
      CURRENT.get().events.add("enter " + type.getName() + Arrays.toString(args));
      return CURRENT.get();
    }

    public static boolean skipsBody(Object call) {
      return ((RecordingBridge) call).skips;
    }

    public static Object exit(Object call, Object result, Throwable thrown) {
      var bridge = (RecordingBridge) call;
      bridge.events.add("exit " + (thrown == null ? result : thrown.getClass().getSimpleName()));
      if (bridge.exitFailure != null) {
        throw bridge.exitFailure;
      }
      return bridge.replacement == null ? result : bridge.replacement;
    }

    public static boolean suppresses(Object call, Throwable thrown) {
      return ((RecordingBridge) call).suppresses;
    }
  }

  private final RecordingBridge bridge = new RecordingBridge();

  static Stream<Arguments> values() {
    return Stream.of(
        Arguments.of("Z", true, false),
        Arguments.of("C", 'c', '\0'),
        Arguments.of("B", (byte) -1, (byte) 0),
        Arguments.of("S", (short) 300, (short) 0),
        Arguments.of("I", 70_000, 0),
        Arguments.of("F", 1.5f, 0f),
        Arguments.of("J", 1L << 40, 0L),
        Arguments.of("D", 2.5, 0.0),
        Arguments.of("Ljava/lang/String;", "text", null));
  }

  @ParameterizedTest
  @MethodSource("values")
  void aResultOfAnyTypeIsPassedOnSkippedOrReplaced(String descriptor, Object value, Object zero)
      throws Exception {
    Type type = Type.getType(descriptor);
    Method identity =
        woven(
            Opcodes.V17,
            Type.getMethodDescriptor(type, type),
            code -> {
              code.visitVarInsn(type.getOpcode(Opcodes.ILOAD), 0);
              code.visitInsn(type.getOpcode(Opcodes.IRETURN));
            });
    assertThat(identity.invoke(null, value)).isEqualTo(value);
    assertThat(bridge.events).containsExactly("enter Sample[" + value + "]", "exit " + value);
    bridge.skips = true;
    assertThat(identity.invoke(null, value)).isEqualTo(zero);
    bridge.replacement = value;
    assertThat(identity.invoke(null, zero)).isEqualTo(value);
  }

  @ParameterizedTest
  @ValueSource(ints = {Opcodes.V1_1, Opcodes.V1_5, Opcodes.V1_6, Opcodes.V17})
  void aReturnMayLeaveValuesOnTheStack(int version) throws Exception {
    Method method =
        woven(
            version,
            "()J",
            code -> {
              code.visitInsn(Opcodes.DCONST_1);
              code.visitInsn(Opcodes.ACONST_NULL);
              code.visitLdcInsn(7L);
              code.visitInsn(Opcodes.LRETURN);
            });
    assertThat(method.invoke(null)).isEqualTo(7L);
    assertThat(bridge.events).containsExactly("enter Sample[]", "exit 7");
  }

  @Test
  void anExceptionIsShownToTheBridgeWhichMaySuppressIt() throws Exception {
    Method method =
        woven(
            Opcodes.V17,
            "()I",
            code -> {
              code.visitInsn(Opcodes.ACONST_NULL);
              code.visitInsn(Opcodes.ATHROW);
            });
    assertThatThrownBy(() -> method.invoke(null)).hasCauseInstanceOf(NullPointerException.class);
    assertThat(bridge.events).containsExactly("enter Sample[]", "exit NullPointerException");
    bridge.suppresses = true;
    assertThat(method.invoke(null)).isEqualTo(0);
  }

  @Test
  void aHandlerThatCoversTheReturnDoesNotCatchWhatTheExitThrows() throws Exception {
    Method method =
        woven(
            Opcodes.V17,
            "()V",
            code -> {
              var start = new Label();
              var handler = new Label();
              code.visitTryCatchBlock(start, handler, handler, null);
              code.visitLabel(start);
              code.visitInsn(Opcodes.RETURN);
              code.visitLabel(handler);
              code.visitInsn(Opcodes.RETURN);
            });
    bridge.exitFailure = new IllegalStateException("lost");
    assertThatThrownBy(() -> method.invoke(null)).hasCause(bridge.exitFailure);
    assertThat(bridge.events).containsExactly("enter Sample[]", "exit null");
  }

  /** The exit is further away than an ordinary jump can reach. */
  @Test
  void aLongMethodMayBeginWithALoop() throws Exception {
    Method method =
        woven(
            Opcodes.V17,
            "(I)I",
            code -> {
              var loop = new Label();
              code.visitLabel(loop);
              code.visitIincInsn(0, -1);
              code.visitVarInsn(Opcodes.ILOAD, 0);
              code.visitJumpInsn(Opcodes.IFGT, loop);
              IntStream.range(0, 40_000).forEach(i -> code.visitInsn(Opcodes.NOP));
              code.visitInsn(Opcodes.ICONST_5);
              code.visitInsn(Opcodes.IRETURN);
            });
    assertThat(method.invoke(null, 3)).isEqualTo(5);
    assertThat(bridge.events).containsExactly("enter Sample[3]", "exit 5");
    bridge.skips = true;
    assertThat(method.invoke(null, 3)).isEqualTo(0);
  }

  @Test
  void aClassOfAFutureReleaseKeepsItsVersion() {
    byte[] plain = sample(Opcodes.V17, "()V", code -> code.visitInsn(Opcodes.RETURN));
    plain[7] = (byte) 100;
    byte[] woven = AdviceWeaver.weave(plain, Set.of("Sample.run()V"));
    assertThat(woven.length).isGreaterThan(plain.length);
    assertThat(woven[7]).isEqualTo((byte) 100);
  }

  private Method woven(int version, String descriptor, Consumer<MethodVisitor> body) {
    var type = new ClassNode();
    byte[] plain = sample(version, descriptor, body);
    new ClassReader(AdviceWeaver.weave(plain, Set.of("Sample.run" + descriptor))).accept(type, 0);
    for (var instruction : type.methods.get(0).instructions) {
      if (instruction instanceof MethodInsnNode call && call.owner.endsWith("LockweaveBridge")) {
        call.owner = Type.getInternalName(RecordingBridge.class);
      }
    }
    var writer = new ClassWriter(0);
    type.accept(writer);
    RecordingBridge.CURRENT.set(bridge);
    return new ClassLoader(getClass().getClassLoader()) {
      Class<?> define(byte[] bytes) {
        return defineClass("Sample", bytes, 0, bytes.length);
      }
    }.define(writer.toByteArray()).getDeclaredMethods()[0];
  }

  private static byte[] sample(int version, String descriptor, Consumer<MethodVisitor> body) {
    boolean hasFrames = (version & 0xffff) >= Opcodes.V1_6;
    var writer = new ClassWriter(hasFrames ? ClassWriter.COMPUTE_FRAMES : ClassWriter.COMPUTE_MAXS);
    writer.visit(version, Opcodes.ACC_PUBLIC, "Sample", null, "java/lang/Object", null);
    MethodVisitor code =
        writer.visitMethod(Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC, "run", descriptor, null, null);
    body.accept(code);
    code.visitMaxs(0, 0);
    return writer.toByteArray();
  }
}
