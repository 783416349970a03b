package dev.lockweave.cli.scan;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Picks, in one cheap pass, the few classes that are worth a full analysis. */
final class ClassFilter extends ClassVisitor {
  private static final int ALOAD_0 = 0x2a;
  private static final int CLASS_CONSTANT = 7;

  private final Predicate<String> isWantedAnnotation;
  private boolean accepted;

  private final MethodVisitor code =
      new MethodVisitor(Opcodes.ASM9) {
        @Override
        public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
          accepted |= isWantedAnnotation.test(descriptor) || descriptor.endsWith("/ejb/Timeout;");
          return null;
        }

        @Override
        public void visitInsn(int opcode) {
          accepted |= opcode == Opcodes.MONITORENTER;
        }

        @Override
        public void visitMethodInsn(
            int opcode, String type, String name, String descriptor, boolean itf) {
          accepted |= InJvmLocks.isAcquire(type, name) || SchedulerCalls.isScheduler(type);
        }
      };

  private ClassFilter(Predicate<String> isWantedAnnotation) {
    super(Opcodes.ASM9);
    this.isWantedAnnotation = isWantedAnnotation;
  }

  /** Shows {@code isWantedAnnotation} the descriptor of every annotation on a method. */
  static boolean accepts(ClassReader reader, byte[] bytes, Predicate<String> isWantedAnnotation) {
    ClassFilter filter = new ClassFilter(isWantedAnnotation);
    boolean readsCode =
        mayLeaveMonitor(bytes, reader.header)
            || referencedClasses(reader).stream().anyMatch(ClassFilter::isLockOrScheduler);
    reader.accept(
        filter,
        ClassReader.SKIP_DEBUG | (readsCode ? ClassReader.SKIP_FRAMES : ClassReader.SKIP_CODE));
    return filter.accepted;
  }

  /** Compilers end a synchronized block by loading its monitor from a variable. */
  private static boolean mayLeaveMonitor(byte[] bytes, int start) {
    for (int i = start; i < bytes.length; i++) {
      if (bytes[i] == (byte) Opcodes.MONITOREXIT
          && ((bytes[i - 1] >= ALOAD_0 && bytes[i - 1] <= ALOAD_0 + 3)
              || bytes[i - 2] == Opcodes.ALOAD
              || bytes[i - 3] == Opcodes.ALOAD)) {
        return true;
      }
    }
    return false;
  }

  /** The classes in the constant pool: supertypes, and the owners of whatever the code uses. */
  static List<String> referencedClasses(ClassReader reader) {
    List<String> names = new ArrayList<>();
    char[] buffer = new char[reader.getMaxStringLength()];
    for (int item = 1; item < reader.getItemCount(); item++) {
      int at = reader.getItem(item);
      if (at > 0 && reader.readByte(at - 1) == CLASS_CONSTANT) {
        names.add(reader.readUTF8(at, buffer));
      }
    }
    return names;
  }

  private static boolean isLockOrScheduler(String type) {
    return type.startsWith("java/util/concurrent/locks/")
        || type.equals(InJvmLocks.SEMAPHORE)
        || SchedulerCalls.isScheduler(type);
  }

  @Override
  public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
    accepted |=
        descriptor.endsWith("/ejb/Singleton;")
            || descriptor.endsWith("/DisallowConcurrentExecution;");
    return null;
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    accepted |=
        (access & Opcodes.ACC_SYNCHRONIZED) != 0
            || QuartzRules.isJob(name, descriptor)
            || name.equals("ejbTimeout");
    return code;
  }
}
