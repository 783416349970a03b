package dev.lockweave.cli.scan;

import static dev.lockweave.cli.scan.TextPiece.expression;
import static dev.lockweave.cli.scan.TextPiece.literal;
import static dev.lockweave.cli.scan.TextPiece.loopElement;
import static dev.lockweave.cli.scan.UnknownCodeException.require;

import dev.lockweave.adoption.LibraryCalls;
import dev.lockweave.bytecode.ClassIndex;
import dev.lockweave.bytecode.Instruction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Turns the code by which an aspect builds a text into a rule's template. It knows concatenation,
 * the annotation's attributes, SpEL, and one loop over expressions or annotated parameters. Any
 * other code gives no template.
 */
final class AspectTemplates {
  private static final int MAX_STEPS = 1000;
  private static final Pattern JOIN = Pattern.compile("java/lang/String\\.join");
  private static final Pattern SPEL_VALUE =
      Pattern.compile("org/springframework/expression/.*\\.getValue");
  private static final Pattern PARSE_SPEL =
      Pattern.compile("org/springframework/expression/.*\\.parse\\w+");
  private static final Pattern METHOD_NAME =
      Pattern.compile("(org/aspectj/.*Signature|java/lang/reflect/Method)\\.getName");
  private static final Pattern CLASS_NAME =
      Pattern.compile("org/aspectj/.*\\.getDeclaringTypeName");

  private final ClassIndex index;
  private final String annotation;
  private final List<Instruction> aspect;
  private final TextBuilders builders = new TextBuilders(this::pieces);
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
      return builders.text(value, user);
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
    } else if (value.calls(TextBuilders.TO_TEXT) && value.operandCount() == 1) {
      return pieces(value, 0);
    } else if (value.calls(JOIN)) {
      return builders.joined(
          pieces(value, 0), value.source(1).orElseThrow(UnknownCodeException::new));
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
}
