package dev.lockweave.cli.scan;

import dev.lockweave.cli.scan.ValueOrigin.OriginKind;
import dev.lockweave.store.LockType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/** Works out the origin of a call's result, such as a lock that is looked up by an argument. */
final class CallOrigins {
  private static final Pattern PLAIN_VALUE =
      Pattern.compile(
          "[BCIJS]|Ljava/(lang/(String|Long|Integer|Short|Byte|Character)|util/UUID|math/Big\\w+"
              + "|time/\\w+);");
  private static final Pattern GETTER = Pattern.compile("get(\\p{Lu})(\\p{Ll}.*)");
  private static final Pattern LOOKUP =
      Pattern.compile("get|getUnchecked|intern|\\w+IfAbsent|compute");
  private static final Pattern CONVERSION =
      Pattern.compile("java/(lang|util)/\\w+\\.(valueOf|toString|stringValueOf|\\w+Value)");

  private static final Pattern READ_OR_WRITE_VIEW =
      Pattern.compile("(read|write|asRead|asWrite)Lock");

  private CallOrigins() {}

  /** Only a plain value can be part of a key, because another may have no toString(). */
  static ValueOrigin argument(String expression, Type type) {
    boolean plain = PLAIN_VALUE.matcher(type.getDescriptor()).matches();
    List<String> keyParts =
        plain ? Collections.singletonList(expression) : ValueOrigin.NO_KEY_PARTS;
    return new ValueOrigin(
        OriginKind.ARGUMENT, expression, keyParts, !plain, LockType.EXCLUSIVE, type.getSize());
  }

  /** A field's content can change, so text that is made from it counts as varying. */
  static ValueOrigin concatenation(String constants, List<? extends ValueOrigin> values) {
    StringBuilder text = new StringBuilder(constants);
    for (ValueOrigin value : values) {
      text.append(
          value.kind == OriginKind.CONSTANT || value.kind == OriginKind.CONCATENATED
              ? value.text
              : "");
    }
    List<ValueOrigin> all = new ArrayList<>(values);
    all.replaceAll(value -> value.kind == OriginKind.SHARED ? ValueOrigin.unknown(1) : value);
    return ValueOrigin.from(OriginKind.CONCATENATED, text.toString(), all);
  }

  static ValueOrigin result(MethodInsnNode call, List<? extends ValueOrigin> values) {
    Type type = Type.getReturnType(call.desc);
    int size = Math.max(1, type.getSize());
    boolean isStatic = call.getOpcode() == Opcodes.INVOKESTATIC;
    String shared = Type.getObjectType(call.owner).getClassName() + "." + call.name;
    if (values.isEmpty()) {
      return ValueOrigin.from(
              OriginKind.SHARED, shared, Collections.singletonList(ValueOrigin.unknown(1)))
          .withSize(size);
    }
    ValueOrigin first = values.get(0);
    if (values.size() == 1 && READ_OR_WRITE_VIEW.matcher(call.name).matches()) {
      return first
          .withLockType(call.name.contains("ead") ? LockType.READ : LockType.WRITE)
          .withSize(size);
    }
    if (call.owner.startsWith("java/lang/StringBu") && call.name.equals("append")) {
      return concatenation("", values);
    }
    if (call.owner.equals("java/lang/String")
        && (call.name.equals("intern") || call.name.equals("concat"))) {
      return concatenation("", values);
    }
    if (values.size() == 1 && CONVERSION.matcher(call.owner + "." + call.name).matches()) {
      return first.withSize(size);
    }
    if (!isStatic && first.kind == OriginKind.ARGUMENT && values.size() == 1) {
      return argument(first.text + "." + property(call.name), type);
    }
    if (first.kind == OriginKind.SHARED
        && values.size() > 1
        && LOOKUP.matcher(call.name).matches()) {
      return lookedUp(first.text, first, values.get(1), size);
    }
    // A method of the application's that takes one value, such as lockFor(id), or none.
    boolean own = isStatic || first.kind == OriginKind.THIS || first.kind == OriginKind.SHARED;
    int arity = values.size() - (isStatic ? 0 : 1);
    if (own && arity <= 1 && type.getSort() == Type.OBJECT && !call.owner.startsWith("java/")) {
      ValueOrigin by = arity == 0 ? ValueOrigin.unknown(1) : values.get(values.size() - 1);
      return lookedUp(shared, ValueOrigin.of(OriginKind.SHARED, shared, 1), by, size);
    }
    return ValueOrigin.unknown(size);
  }

  private static ValueOrigin lookedUp(
      String name, ValueOrigin container, ValueOrigin by, int size) {
    ValueOrigin key = concatenation("", Collections.singletonList(by));
    return ValueOrigin.from(OriginKind.SHARED, name, Arrays.asList(container, key)).withSize(size);
  }

  private static String property(String method) {
    Matcher getter = GETTER.matcher(method);
    return getter.matches() && !method.equals("getClass")
        ? Character.toLowerCase(getter.group(1).charAt(0)) + getter.group(2)
        : method + "()";
  }
}
