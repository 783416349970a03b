package dev.lockweave.discovery.weaving;

import dev.lockweave.bytecode.ClassFiles;
import dev.lockweave.discovery.trace.MethodChecks;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Reads the {@link MethodChecks} of a class's methods. A lambda's count for its own method too. */
final class MethodChecksReader extends MethodVisitor {
  private static final Pattern LAMBDA = Pattern.compile("lambda\\$(.+)\\$\\d+");
  private static final Pattern GETTER = Pattern.compile("(get|is)[A-Z].*");
  private static final Pattern COLUMN_NAME = Pattern.compile("\\w{1,40}");

  /** How many of the latest getters are taken to feed a jump, as both sides of a comparison do. */
  private static final int MAX_OPERANDS = 3;

  private final Predicate<String> isApplicationClass;
  private final Deque<String> operands = new ArrayDeque<>();
  private final Set<String> tested = new HashSet<>(2);
  private int argumentSlots;

  /** A test of an argument's property checks what the caller sent, and not what was read. */
  private boolean argumentWasLoaded;

  private boolean branches;
  private boolean compares;

  /** Less one for each counter, since a loop's own condition decides nothing about a row. */
  private int integerComparisons;

  private MethodChecksReader(Predicate<String> isApplicationClass) {
    super(Opcodes.ASM9);
    this.isApplicationClass = isApplicationClass;
  }

  /** Returns the checks by method name. */
  static Function<String, MethodChecks> read(
      byte[] classFile, Predicate<String> isApplicationClass) {
    Map<String, MethodChecksReader> readers = new HashMap<>();
    Function<String, MethodChecksReader> readerOf =
        name ->
            readers.computeIfAbsent(
                LAMBDA.matcher(name).replaceFirst("$1"),
                absent -> new MethodChecksReader(isApplicationClass));
    ClassFiles.reader(classFile)
        .accept(
            new ClassVisitor(Opcodes.ASM9) {
              @Override
              public MethodVisitor visitMethod(
                  int access, String name, String descriptor, String generics, String[] thrown) {
                MethodChecksReader reader = readerOf.apply(name);
                // A lambda's argument is usually the row that was read.
                reader.argumentSlots =
                    LAMBDA.matcher(name).matches()
                        ? 0
                        : (Type.getArgumentsAndReturnSizes(descriptor) >> 2)
                            - (Modifier.isStatic(access) ? 1 : 0);
                return reader;
              }
            },
            ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    return readerOf.andThen(
        found ->
            new MethodChecks(
                found.branches, found.compares || found.integerComparisons > 0, found.tested));
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean onInterface) {
    boolean onApplicationObject =
        opcode != Opcodes.INVOKESTATIC && isApplicationClass.test(owner.replace('/', '.'));
    if (descriptor.endsWith(")V")) {
      operands.clear();
    } else if (descriptor.startsWith("()")
        && !argumentWasLoaded
        && (onApplicationObject || GETTER.matcher(name).matches())) {
      addOperand(name);
    }
    argumentWasLoaded = false;
    branches |= owner.equals("java/util/Optional");
    compares |= name.equals("compareTo") || (onApplicationObject && descriptor.endsWith(")Z"));
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    if (opcode == Opcodes.GETFIELD && !argumentWasLoaded) {
      addOperand(name);
    }
    argumentWasLoaded = false;
  }

  @Override
  public void visitVarInsn(int opcode, int slot) {
    argumentWasLoaded = opcode == Opcodes.ALOAD && slot < argumentSlots;
  }

  @Override
  public void visitLdcInsn(Object constant) {
    if (constant instanceof String && COLUMN_NAME.matcher((String) constant).matches()) {
      addOperand((String) constant);
    }
  }

  @Override
  public void visitInsn(int opcode) {
    compares |= opcode >= Opcodes.LCMP && opcode <= Opcodes.DCMPG;
  }

  @Override
  public void visitIincInsn(int variable, int increment) {
    integerComparisons--;
  }

  @Override
  public void visitJumpInsn(int opcode, Label target) {
    if (opcode != Opcodes.GOTO && opcode != Opcodes.JSR) {
      integerComparisons += opcode >= Opcodes.IFLT && opcode <= Opcodes.IF_ICMPLE ? 1 : 0;
      noteBranch();
    }
  }

  @Override
  public void visitTableSwitchInsn(int min, int max, Label otherwise, Label... targets) {
    noteBranch();
  }

  @Override
  public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] targets) {
    noteBranch();
  }

  @Override
  public void visitEnd() {
    operands.clear();
  }

  private void noteBranch() {
    branches = true;
    operands.forEach(name -> tested.add(MethodChecks.propertyName(name)));
    operands.clear();
  }

  private void addOperand(String name) {
    if (operands.size() == MAX_OPERANDS) {
      operands.removeFirst();
    }
    operands.addLast(name);
  }
}
