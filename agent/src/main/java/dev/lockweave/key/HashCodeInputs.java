package dev.lockweave.key;

import dev.lockweave.host.ReflectiveAccess;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * What the {@code hashCode()} of a class is made from. It is read from the method's bytecode,
 * because an entity that hashes only its id is a good key even if another field holds an enum.
 */
final class HashCodeInputs {
  private static final ClassValue<HashCodeInputs> OF_CLASS =
      new ClassValue<HashCodeInputs>() {
        @Override
        protected HashCodeInputs computeValue(Class<?> type) {
          return new HashCodeInputs(type);
        }
      };

  /** The fields whose own {@code hashCode()} is used. */
  final Set<Field> fields = new LinkedHashSet<>();

  /** The array fields whose elements are hashed, as by {@code Arrays.hashCode}. */
  final Set<Field> arrays = new LinkedHashSet<>();

  private boolean usesIdentity;
  private boolean fallsBackOnIdentity;

  private HashCodeInputs(Class<?> type) {
    readHashCodeOf(type);
  }

  static HashCodeInputs of(Class<?> type) {
    return OF_CLASS.get(type);
  }

  /**
   * Whether it uses an identity hash for this object. An entity may do so only until it is saved.
   */
  boolean usesIdentityFor(Object value) {
    return usesIdentity
        || (fallsBackOnIdentity && value.hashCode() == System.identityHashCode(value));
  }

  /** Whether it always uses the identity hash of the object itself or of its class. */
  boolean usesIdentity() {
    return usesIdentity;
  }

  private void readHashCodeOf(Class<?> type) {
    Class<?> owner = JavaTypes.declarerOf(type, "hashCode");
    if (JavaTypes.isJdk(owner)) {
      usesIdentity |= owner == Object.class || owner == Enum.class;
      return;
    }
    List<SimpleInstruction> code = SimpleInstruction.listOf(owner, "hashCode");
    Map<String, Field> localVariables = new HashMap<>();
    for (int i = 1; i + 1 < code.size(); i++) {
      SimpleInstruction current = code.get(i);
      SimpleInstruction use = useOfValue(code, i);
      Field field =
          current.opcode == Opcodes.ALOAD
              ? localVariables.get(current.name)
              : code.get(i - 1).isLoadOfThis() ? fieldReadBy(current, owner) : null;
      if (field != null && use.opcode == Opcodes.ASTORE) {
        localVariables.put(use.name, field);
      } else if (field != null && hashes(use)) {
        boolean byElements =
            field.getType().isArray() && use.owner.matches(".*/(Arrays|HashCodeBuilder)");
        (byElements ? arrays : fields).add(ReflectiveAccess.to(field));
      } else if (current.isCall()
          && isIdentityHash(current, owner)
          && isReturned(use)
          && hasBranch(code)) {
        fallsBackOnIdentity = true;
      } else if (current.isCall()) {
        readCall(current, use, owner);
      }
    }
  }

  private static boolean isIdentityHash(SimpleInstruction call, Class<?> owner) {
    return call.name.equals("identityHashCode")
        || (call.opcode == Opcodes.INVOKESPECIAL
            && call.name.equals("hashCode")
            && JavaTypes.declarerOf(owner.getSuperclass(), "hashCode") == Object.class);
  }

  /** The first branch of a conditional expression jumps to its return. */
  private static boolean isReturned(SimpleInstruction use) {
    return use.opcode == Opcodes.IRETURN || use.opcode == Opcodes.GOTO;
  }

  private static boolean hasBranch(List<SimpleInstruction> code) {
    return code.stream()
        .anyMatch(
            each ->
                (each.opcode >= Opcodes.IFEQ && each.opcode <= Opcodes.IF_ACMPNE)
                    || each.opcode == Opcodes.IFNULL
                    || each.opcode == Opcodes.IFNONNULL);
  }

  private void readCall(SimpleInstruction call, SimpleInstruction use, Class<?> owner) {
    boolean ofRecord = call.owner.equals("java/lang/runtime/ObjectMethods");
    if (ofRecord || call.name.equals("reflectionHashCode")) {
      Members.fields(owner)
          .filter(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0)
          .forEach(
              field ->
                  (!ofRecord && field.getType().isArray() ? arrays : fields)
                      .add(ReflectiveAccess.to(field)));
    } else if (call.opcode == Opcodes.INVOKESPECIAL && call.name.equals("hashCode")) {
      readHashCodeOf(owner.getSuperclass());
    } else {
      usesIdentity |=
          call.name.equals("identityHashCode") || (call.name.equals("getClass") && hashes(use));
    }
  }

  /** The instruction that takes the value of the one at {@code index}, past a null check. */
  private static SimpleInstruction useOfValue(List<SimpleInstruction> code, int index) {
    boolean nullCheck = code.get(index + 1).opcode == Opcodes.DUP && index + 3 < code.size();
    return code.get(index + (nullCheck ? 3 : 1));
  }

  /** A value that is stored in an array is taken to be an argument of {@code Objects.hash}. */
  private static boolean hashes(SimpleInstruction use) {
    return use.opcode == Opcodes.AASTORE
        || (use.isCall()
            && (use.name.matches("hashCode|deepHashCode|anyHash|nullSafeHashCode")
                || use.owner.endsWith("HashCodeBuilder")));
  }

  /** The field that is read directly, or through a getter as in Lombok's code. */
  private static @Nullable Field fieldReadBy(SimpleInstruction read, Class<?> owner) {
    if (read.opcode != Opcodes.GETFIELD && read.opcode != Opcodes.INVOKEVIRTUAL) {
      return null;
    }
    return Members.fields(owner)
        .filter(field -> !Members.isStatic(field))
        .filter(
            field ->
                read.name.equals(field.getName())
                    || (read.isCall() && read.name.equalsIgnoreCase("get" + field.getName())))
        .findFirst()
        .orElse(null);
  }
}
