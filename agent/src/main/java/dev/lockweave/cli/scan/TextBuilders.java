package dev.lockweave.cli.scan;

import static dev.lockweave.cli.scan.TextPiece.expression;
import static dev.lockweave.cli.scan.UnknownCodeException.require;

import dev.lockweave.bytecode.Instruction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Reads the text that a StringBuilder, a StringJoiner or a joined list collects, loops included.
 */
final class TextBuilders {
  static final Pattern TO_TEXT = Pattern.compile("java/\\w+/\\w+\\.(toString|valueOf)");

  private final BiFunction<Instruction, Integer, List<TextPiece>> operandText;

  /**
   * @param operandText gives the text of one operand of an instruction
   */
  TextBuilders(BiFunction<Instruction, Integer, List<TextPiece>> operandText) {
    this.operandText = operandText;
  }

  /** The text of a new builder or joiner, at the place where it is used. */
  List<TextPiece> text(Instruction builder, Instruction use) {
    if ("java/util/StringJoiner".equals(builder.newClass())) {
      Instruction constructor = builder.callsOnIt().get(0);
      require(constructor.operandCount() == 2);
      return joined(operandText.apply(constructor, 1), builder);
    }
    require(String.valueOf(builder.newClass()).startsWith("java/lang/StringBu"));
    require(use.method.equals(builder.method) && !isPassedOn(builder));
    List<TextPiece> pieces = new ArrayList<>();
    List<Instruction> loop = new ArrayList<>();
    for (Instruction call : builder.callsOnIt()) {
      MethodInsnNode method = (MethodInsnNode) call.node;
      boolean adds = method.name.equals("append") || method.desc.equals("(Ljava/lang/String;)V");
      require(adds || method.name.matches("<init>|toString"));
      if (adds && call.isInLoop() && !builder.isInLoop()) {
        loop.add(call);
      } else if (adds) {
        // An append that some path leaves out is a choice between keys.
        require(!builder.method.reaches(builder.node, use.node, call.node, false));
        pieces.addAll(repeated(loop));
        pieces.addAll(operandText.apply(call, 1));
        loop.clear();
      }
    }
    pieces.addAll(repeated(loop));
    return pieces;
  }

  /** The text that a loop's appends make: the same literals before and after each element. */
  private List<TextPiece> repeated(List<Instruction> appends) {
    if (appends.isEmpty()) {
      return Collections.emptyList();
    }
    AbstractInsnNode last = appends.get(appends.size() - 1).node;
    for (AbstractInsnNode at = appends.get(0).node; !at.equals(last); at = at.getNext()) {
      require(!(at instanceof JumpInsnNode));
    }
    require(
        !appends.get(0).method.reaches(last, last, appends.get(0).node, false)
            || appends.size() == 1);
    List<String> lists = new ArrayList<>();
    StringBuilder before = new StringBuilder();
    StringBuilder after = new StringBuilder();
    for (Instruction append : appends) {
      for (TextPiece piece : operandText.apply(append, 1)) {
        require(piece.isLiteral || piece.isLoopElement);
        if (piece.isLoopElement) {
          lists.add(piece.text);
        } else {
          (lists.isEmpty() ? before : after).append(piece.text);
        }
      }
    }
    require(lists.size() == 1);
    String join = "join(" + quoted(after.toString() + before) + ", " + lists.get(0) + ")";
    if (before.length() + after.length() == 0) {
      return expression(join);
    }
    return expression(
        lists.get(0)
            + ".isEmpty() ? '' : "
            + (before.length() == 0 ? "" : quoted(before.toString()) + " + ")
            + join
            + (after.length() == 0 ? "" : " + " + quoted(after.toString())));
  }

  /** The text of a new list or joiner, to which a loop adds its elements. */
  List<TextPiece> joined(List<TextPiece> separator, Instruction list) {
    List<Instruction> adds =
        list.callsOnIt().stream()
            .filter(
                call -> !((MethodInsnNode) call.node).name.matches("<init>|toString|size|isEmpty"))
            .collect(Collectors.toList());
    require(String.valueOf(list.newClass()).matches("java/util/(\\w+List|StringJoiner)"));
    require(adds.size() == 1 && ((MethodInsnNode) adds.get(0).node).name.equals("add"));
    List<TextPiece> element = operandText.apply(adds.get(0), 1);
    require(separator.size() == 1 && separator.get(0).isLiteral);
    require(element.size() == 1 && element.get(0).isLoopElement);
    return expression("join(" + quoted(separator.get(0).text) + ", " + element.get(0).text + ")");
  }

  /** A method that is given the builder could append anything. */
  private static boolean isPassedOn(Instruction builder) {
    for (Instruction call : builder.siblings()) {
      int first = call.opcode() == Opcodes.INVOKESTATIC || call.lambdaBody() != null ? 0 : 1;
      boolean mayAppend =
          (call.call() != null && !call.calls(TO_TEXT)) || call.lambdaBody() != null;
      for (int operand = first; mayAppend && operand < call.operandCount(); operand++) {
        if (call.sources(operand).stream().anyMatch(builder::isSame)) {
          return true;
        }
      }
    }
    return false;
  }

  private static String quoted(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }
}
