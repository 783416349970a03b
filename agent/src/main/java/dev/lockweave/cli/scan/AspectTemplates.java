package dev.lockweave.cli.scan;

import dev.lockweave.adoption.LibraryCalls;
import dev.lockweave.bytecode.ClassIndex;
import dev.lockweave.bytecode.Instruction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Turns the code by which an aspect builds a text into a rule's template. It knows concatenation,
 * the annotation's attributes, SpEL, and one loop over expressions or annotated parameters. Any
 * other code gives no template.
 */
final class AspectTemplates {
  private static final int MAX_STEPS = 1000;
  private static final Pattern TO_TEXT = Pattern.compile("java/\\w+/\\w+\\.(toString|valueOf)");
  private static final Pattern JOIN = Pattern.compile("java/lang/String\\.join");
  private static final Pattern SPEL_VALUE =
      Pattern.compile("org/springframework/expression/.*\\.getValue");
  private static final Pattern PARSE_SPEL =
      Pattern.compile("org/springframework/expression/.*\\.parse\\w+");
  private static final Pattern METHOD_NAME =
      Pattern.compile("(org/aspectj/.*Signature|java/lang/reflect/Method)\\.getName");
  private static final Pattern CLASS_NAME =
      Pattern.compile("org/aspectj/.*\\.getDeclaringTypeName");

  /**
   * Literal text, a template's expression, or the expression of a list that a loop goes through.
   */
  private static final class TextPiece {
    final String text;
    final boolean isLiteral;
    final boolean isLoopElement;

    TextPiece(String text, boolean isLiteral, boolean isLoopElement) {
      this.text = text;
      this.isLiteral = isLiteral;
      this.isLoopElement = isLoopElement;
    }
  }

  private static final class UnknownCodeException extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private final ClassIndex index;
  private final String annotation;
  private final List<Instruction> aspect;
  private int stepsLeft;

  AspectTemplates(ClassIndex index, String annotation, List<Instruction> aspect) {
    this.index = index;
    this.annotation = annotation;
    this.aspect = aspect;
  }

  /** A template for an operand that is text. */
  Optional<String> text(Instruction user, int operand) {
    stepsLeft = MAX_STEPS;
    try {
      StringBuilder template = new StringBuilder();
      for (TextPiece piece : pieces(user, operand)) {
        require(!piece.isLoopElement);
        template.append(
            piece.isLiteral
                ? piece.text.replace("{", "{{").replace("}", "}}")
                : "{" + piece.text + "}");
      }
      return Optional.of(template.toString());
    } catch (UnknownCodeException e) {
      return Optional.empty();
    }
  }

  /** As {@link #text}, for a field that cannot use what only a call knows. */
  Optional<String> constantText(Instruction user, int operand) {
    return text(user, operand)
        .filter(text -> !text.matches("(?s).*(spel|annotated\\(|className).*"));
  }

  Optional<String> duration(Instruction call, int amount, int unit) {
    Optional<String> count =
        call.source(amount)
            .flatMap(
                it ->
                    it.constant() == null
                        ? attribute(it)
                        : Optional.of(String.valueOf(it.constant())));
    Optional<String> name =
        call.source(unit)
            .flatMap(
                it ->
                    it.call() != null
                        ? attribute(it)
                        : SchedulerCalls.timeUnit(it).map(known -> "'" + known + "'"));
    return count.flatMap(known -> name.map(of -> "{duration(" + known + ", " + of + ")}"));
  }

  /** The text of a constant, or the recipe of a concatenation. */
  static String literalText(Instruction instruction) {
    return isConcatenation(instruction)
        ? ((InvokeDynamicInsnNode) instruction.node).bsmArgs[0].toString()
        : String.valueOf(instruction.constant());
  }

  private List<TextPiece> pieces(Instruction user, int operand) {
    Instruction value = user.source(operand).orElseThrow(UnknownCodeException::new);
    require(stepsLeft-- > 0);
    Object constant = value.constant();
    if (constant != null) {
      boolean isChar = user.call() != null && ((MethodInsnNode) user.node).desc.startsWith("(C)");
      return literal(
          isChar ? String.valueOf((char) (int) (Integer) constant) : constant.toString());
    } else if (value.newClass() != null) {
      return builtText(value, user);
    } else if (isConcatenation(value)) {
      return concatenation(value);
    } else if (value.opcode() == Opcodes.AALOAD) {
      require(value.source(0).filter(array -> array.calls(LibraryCalls.GET_ARGUMENTS)).isPresent());
      return loopElement("annotated('" + parameterAnnotation() + "')");
    }
    return callResult(value);
  }

  private List<TextPiece> callResult(Instruction value) {
    MethodInsnNode call = value.call();
    if (call == null) {
      throw new UnknownCodeException();
    } else if (call.owner.equals(annotation) && call.desc.endsWith("()Ljava/lang/String;")) {
      return expression(call.name);
    } else if (value.calls(METHOD_NAME)) {
      return expression("methodName");
    } else if (value.calls(CLASS_NAME)) {
      return expression("className");
    } else if (value.calls(TO_TEXT) && value.operandCount() == 1) {
      return pieces(value, 0);
    } else if (value.calls(JOIN)) {
      return joined(pieces(value, 0), value.source(1).orElseThrow(UnknownCodeException::new));
    } else if (value.calls(SPEL_VALUE)) {
      return spel(value);
    }
    List<Instruction> returns =
        index
            .method(call.owner, call.name, call.desc)
            .orElseThrow(UnknownCodeException::new)
            .instructions(value, value.operandCount())
            .stream()
            .filter(exit -> exit.opcode() == Opcodes.ARETURN)
            .collect(Collectors.toList());
    require(returns.size() == 1);
    return pieces(returns.get(0), 0);
  }

  private List<TextPiece> spel(Instruction getValue) {
    boolean converts =
        ((MethodInsnNode) getValue.node).desc.contains("Ljava/lang/Class;)")
            && getValue
                .source(getValue.operandCount() - 1)
                .map(Instruction::constant)
                .filter(Type.getType(String.class)::equals)
                .isPresent();
    Instruction text =
        getValue
            .source(0)
            .filter(parse -> parse.calls(PARSE_SPEL) && parse.operandCount() == 2)
            .flatMap(parse -> parse.source(1))
            .orElseThrow(UnknownCodeException::new);
    boolean inArray = text.opcode() == Opcodes.AALOAD;
    String attribute =
        (inArray ? text.source(0) : Optional.of(text))
            .flatMap(this::attribute)
            .orElseThrow(UnknownCodeException::new);
    String call = (converts ? "spelText(" : "spel(") + attribute + ")";
    return inArray ? loopElement(call) : expression(call);
  }

  private List<TextPiece> concatenation(Instruction value) {
    String recipe = literalText(value);
    require(!recipe.contains("\2"));
    Type[] operands = Type.getArgumentTypes(((InvokeDynamicInsnNode) value.node).desc);
    String[] literals = recipe.split("\1", -1);
    List<TextPiece> pieces = new ArrayList<>(literal(literals[0]));
    for (int i = 1; i < literals.length; i++) {
      require(operands[i - 1].getSort() != Type.CHAR);
      pieces.addAll(pieces(value, i - 1));
      pieces.addAll(literal(literals[i]));
    }
    return pieces;
  }

  private List<TextPiece> builtText(Instruction builder, Instruction use) {
    if ("java/util/StringJoiner".equals(builder.newClass())) {
      Instruction constructor = builder.callsOnIt().get(0);
      require(constructor.operandCount() == 2);
      return joined(pieces(constructor, 1), builder);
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
        pieces.addAll(pieces(call, 1));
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
      for (TextPiece piece : pieces(append, 1)) {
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

  private List<TextPiece> joined(List<TextPiece> separator, Instruction list) {
    List<Instruction> adds =
        list.callsOnIt().stream()
            .filter(
                call -> !((MethodInsnNode) call.node).name.matches("<init>|toString|size|isEmpty"))
            .collect(Collectors.toList());
    require(String.valueOf(list.newClass()).matches("java/util/(\\w+List|StringJoiner)"));
    require(adds.size() == 1 && ((MethodInsnNode) adds.get(0).node).name.equals("add"));
    List<TextPiece> element = pieces(adds.get(0), 1);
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

  /** The one other annotation that the aspect looks for, if it has no attribute that it reads. */
  private String parameterAnnotation() {
    List<String> types = new ArrayList<>();
    for (Instruction instruction : aspect) {
      if (instruction.opcode() == Opcodes.INSTANCEOF) {
        types.add(((TypeInsnNode) instruction.node).desc);
      } else if (instruction.constant() instanceof Type) {
        types.add(((Type) instruction.constant()).getInternalName());
      }
    }
    types.removeIf(
        type ->
            type.equals(annotation) || !index.isSubtype(type, "java/lang/annotation/Annotation"));
    require(types.stream().distinct().count() == 1);
    require(
        aspect.stream()
            .noneMatch(one -> one.calls(Pattern.compile(Pattern.quote(types.get(0)) + "\\..*"))));
    return ScannedMethod.className(types.get(0));
  }

  private Optional<String> attribute(Instruction value) {
    return Optional.ofNullable(value.call())
        .filter(call -> call.owner.equals(annotation))
        .map(call -> call.name);
  }

  private static boolean isConcatenation(Instruction instruction) {
    return instruction.node instanceof InvokeDynamicInsnNode
        && ((InvokeDynamicInsnNode) instruction.node).name.equals("makeConcatWithConstants");
  }

  private static String quoted(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }

  private static List<TextPiece> literal(String text) {
    return Collections.singletonList(new TextPiece(text, true, false));
  }

  private static List<TextPiece> expression(String text) {
    return Collections.singletonList(new TextPiece(text, false, false));
  }

  private static List<TextPiece> loopElement(String list) {
    return Collections.singletonList(new TextPiece(list, false, true));
  }

  private static void require(boolean known) {
    if (!known) {
      throw new UnknownCodeException();
    }
  }
}
