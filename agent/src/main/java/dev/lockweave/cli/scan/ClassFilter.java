package dev.lockweave.cli.scan;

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

  private final String owner;
  private final ClassIndex classIndex;
  private boolean accepted;

  private final MethodVisitor code =
      new MethodVisitor(Opcodes.ASM9) {
        @Override
        public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
          accepted |=
              ScheduleAnnotations.isSchedule(descriptor)
                  || LockAnnotations.isLockOrAdvice(descriptor);
          return null;
        }

        @Override
        public void visitInsn(int opcode) {
          accepted |= opcode == Opcodes.MONITORENTER;
        }

        @Override
        public void visitMethodInsn(
            int opcode, String type, String name, String descriptor, boolean itf) {
          accepted |= InJvmLocks.isAcquire(type, name) || type.equals(ScheduledJobs.TIMER);
        }
      };

  private ClassFilter(String owner, ClassIndex classIndex) {
    super(Opcodes.ASM9);
    this.owner = owner;
    this.classIndex = classIndex;
  }

  static boolean accepts(ClassReader reader, byte[] bytes, ClassIndex classIndex) {
    ClassFilter filter = new ClassFilter(reader.getClassName(), classIndex);
    boolean readsCode = mayLeaveMonitor(bytes, reader.header) || mayCallLockOrTimer(reader);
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

  private static boolean mayCallLockOrTimer(ClassReader reader) {
    char[] buffer = new char[reader.getMaxStringLength()];
    for (int item = 1; item < reader.getItemCount(); item++) {
      int at = reader.getItem(item);
      if (at > 0 && reader.readByte(at - 1) == CLASS_CONSTANT) {
        String type = reader.readUTF8(at, buffer);
        if (type.startsWith("java/util/concurrent/locks/")
            || type.equals(InJvmLocks.SEMAPHORE)
            || type.equals(ScheduledJobs.TIMER)) {
          return true;
        }
      }
    }
    return false;
  }

  @Override
  public @Nullable MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    accepted |=
        (access & Opcodes.ACC_SYNCHRONIZED) != 0
            || ScheduledJobs.isQuartz(name, descriptor)
            || ScheduledJobs.isTimerTask(classIndex, owner, name, descriptor);
    return accepted ? null : code;
  }
}
