package dev.lockweave.cli.scan;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Tells in one cheap pass whether a class deserves a closer look, which few do. */
final class Sieve extends ClassVisitor {
  private static final int ALOAD_0 = 0x2a;
  private static final int CLASS_CONSTANT = 7;

  private final String owner;
  private final Lineage lineage;
  private boolean caught;

  private final MethodVisitor code =
      new MethodVisitor(Opcodes.ASM9) {
        @Override
        public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
          caught |= Schedule.isSchedule(descriptor) || LockAnnotations.matters(descriptor);
          return null;
        }

        @Override
        public void visitInsn(int opcode) {
          caught |= opcode == Opcodes.MONITORENTER;
        }

        @Override
        public void visitMethodInsn(
            int opcode, String type, String name, String descriptor, boolean itf) {
          caught |= Guards.locks(type, name) || type.equals(ScheduledJobs.TIMER);
        }
      };

  private Sieve(String owner, Lineage lineage) {
    super(Opcodes.ASM9);
    this.owner = owner;
    this.lineage = lineage;
  }

  static boolean catches(ClassReader reader, byte[] bytes, Lineage lineage) {
    Sieve sieve = new Sieve(reader.getClassName(), lineage);
    boolean readsCode = mayLeaveMonitor(bytes, reader.header) || mayCallLockOrTimer(reader);
    reader.accept(
        sieve,
        ClassReader.SKIP_DEBUG | (readsCode ? ClassReader.SKIP_FRAMES : ClassReader.SKIP_CODE));
    return sieve.caught;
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
            || type.equals(Guards.SEMAPHORE)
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
    caught |=
        (access & Opcodes.ACC_SYNCHRONIZED) != 0
            || ScheduledJobs.isQuartz(name, descriptor)
            || ScheduledJobs.isTimerTask(lineage, owner, name, descriptor);
    return caught ? null : code;
  }
}
