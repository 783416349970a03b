package dev.lockweave.cli.scan;

import dev.lockweave.cli.scan.Origin.Kind;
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

/** The calls by which code gets from its arguments to the lock that it takes. */
final class Calls {
  private static final Pattern PLAIN_VALUE =
      Pattern.compile(
          "[BCIJS]|Ljava/(lang/(String|Long|Integer|Short|Byte|Character)|util/UUID|math/Big\\w+"
              + "|time/\\w+);");
  private static final Pattern GETTER = Pattern.compile("get(\\p{Lu})(\\p{Ll}.*)");
  private static final Pattern LOOKUP =
      Pattern.compile("get|getUnchecked|intern|\\w+IfAbsent|compute");
  private static final Pattern KEEPS_VALUE =
      Pattern.compile("java/(lang|util)/\\w+\\.(valueOf|toString|stringValueOf|\\w+Value)");

  private static final Pattern SIDE = Pattern.compile("(read|write|asRead|asWrite)Lock");

  private Calls() {}

  /** Only a plain value is a part: any other may have no text but its identity. */
  static Origin argument(String expression, Type type) {
    boolean plain = PLAIN_VALUE.matcher(type.getDescriptor()).matches();
    List<String> parts = plain ? Collections.singletonList(expression) : Origin.NO_PARTS;
    return new Origin(Kind.ARGUMENT, expression, parts, !plain, LockType.EXCLUSIVE, type.getSize());
  }

  /** Text with a field's content in it varies, though the field itself is always the same. */
  static Origin joined(String constants, List<? extends Origin> values) {
    StringBuilder text = new StringBuilder(constants);
    for (Origin value : values) {
      text.append(value.kind == Kind.CONSTANT || value.kind == Kind.JOINED ? value.text : "");
    }
    List<Origin> all = new ArrayList<>(values);
    all.replaceAll(value -> value.kind == Kind.SHARED ? Origin.unknown(1) : value);
    return Origin.from(Kind.JOINED, text.toString(), all);
  }

  static Origin result(MethodInsnNode call, List<? extends Origin> values) {
    Type type = Type.getReturnType(call.desc);
    int size = Math.max(1, type.getSize());
    boolean isStatic = call.getOpcode() == Opcodes.INVOKESTATIC;
    String shared = Type.getObjectType(call.owner).getClassName() + "." + call.name;
    if (values.isEmpty()) {
      return Origin.from(Kind.SHARED, shared, Collections.singletonList(Origin.unknown(1)))
          .sized(size);
    }
    Origin first = values.get(0);
    if (values.size() == 1 && SIDE.matcher(call.name).matches()) {
      return first.onSide(call.name.contains("ead") ? LockType.READ : LockType.WRITE).sized(size);
    }
    if (call.owner.startsWith("java/lang/StringBu") && call.name.equals("append")) {
      return joined("", values);
    }
    if (call.owner.equals("java/lang/String")
        && (call.name.equals("intern") || call.name.equals("concat"))) {
      return joined("", values);
    }
    if (values.size() == 1 && KEEPS_VALUE.matcher(call.owner + "." + call.name).matches()) {
      return first.sized(size);
    }
    if (!isStatic && first.kind == Kind.ARGUMENT && values.size() == 1) {
      return argument(first.text + "." + property(call.name), type);
    }
    if (first.kind == Kind.SHARED && values.size() > 1 && LOOKUP.matcher(call.name).matches()) {
      return chosen(first.text, first, values.get(1), size);
    }
    // A method of the application's that takes one value, such as lockFor(id), or none.
    boolean own = isStatic || first.kind == Kind.THIS || first.kind == Kind.SHARED;
    int arity = values.size() - (isStatic ? 0 : 1);
    if (own && arity <= 1 && type.getSort() == Type.OBJECT && !call.owner.startsWith("java/")) {
      Origin by = arity == 0 ? Origin.unknown(1) : values.get(values.size() - 1);
      return chosen(shared, Origin.of(Kind.SHARED, shared, 1), by, size);
    }
    return Origin.unknown(size);
  }

  private static Origin chosen(String name, Origin among, Origin by, int size) {
    Origin key = joined("", Collections.singletonList(by));
    return Origin.from(Kind.SHARED, name, Arrays.asList(among, key)).sized(size);
  }

  private static String property(String method) {
    Matcher getter = GETTER.matcher(method);
    return getter.matches() && !method.equals("getClass")
        ? Character.toLowerCase(getter.group(1).charAt(0)) + getter.group(2)
        : method + "()";
  }
}
