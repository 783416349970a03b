package dev.lockweave.cli.scan;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Tells in one cheap pass whether a class deserves a closer look, which few do. */
final class Sieve extends ClassVisitor {
  private final String owner;
  private final Jobs jobs;
  private boolean caught;

  private final MethodVisitor code =
      new MethodVisitor(Opcodes.ASM9) {
        @Override
        public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
          caught |= Schedule.isSchedule(descriptor) || LockAnnotations.isKnown(descriptor);
          return null;
        }

        @Override
        public void visitInsn(int opcode) {
          caught |= opcode == Opcodes.MONITORENTER;
        }

        @Override
        public void visitMethodInsn(
            int opcode, String type, String name, String descriptor, boolean itf) {
          caught |= Guards.locks(type, name);
        }
      };

  private Sieve(String owner, Jobs jobs) {
    super(Opcodes.ASM9);
    this.owner = owner;
    this.jobs = jobs;
  }

  static boolean catches(ClassReader reader, Jobs jobs) {
    Sieve sieve = new Sieve(reader.getClassName(), jobs);
    reader.accept(sieve, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    return sieve.caught;
  }

  @Override
  public @Nullable MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    caught |=
        (access & Opcodes.ACC_SYNCHRONIZED) != 0
            || Jobs.isQuartz(name, descriptor)
            || jobs.isTimerTask(owner, name, descriptor);
    return caught ? null : code;
  }
}
