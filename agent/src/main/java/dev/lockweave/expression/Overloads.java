package dev.lockweave.expression;

import dev.lockweave.key.JavaTypes;
import dev.lockweave.key.KeyException;
import dev.lockweave.key.Members;
import dev.lockweave.text.Spelling;
import java.lang.reflect.Array;
import java.lang.reflect.Executable;
import java.lang.reflect.Member;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The methods of one name in one class, and the choice among them by a call's values. */
final class Overloads {
  static final String CONSTRUCTOR = "new";

  private static final List<Class<?>> WIDENING =
      Arrays.asList(Byte.class, Short.class, Integer.class, Long.class, Float.class, Double.class);

  // The cheapest overload wins. As in Java, fixed arity beats varargs; conversions come last.
  private static final int SUPERTYPE = 10;
  private static final int VARARGS = 10_000;
  private static final int CONVERTED = 100_000;
  private static final int NO_MATCH = Integer.MAX_VALUE;

  final Class<?> type;
  private final String name;
  private final List<Candidate> candidates = new ArrayList<>();

  Overloads(Class<?> type, String name, int arity, boolean isStatic) {
    this.type = type;
    this.name = name;
    candidates(type, name, arity, isStatic).forEach(each -> candidates.add(new Candidate(each)));
    if (candidates.isEmpty()) {
      throw new KeyException(noMethod(type, name, arity, isStatic));
    }
  }

  /** The overloads with distinct parameter types, in an order that is the same on every JVM. */
  static List<Executable> candidates(Class<?> type, String name, int arity, boolean isStatic) {
    Stream<? extends Executable> named =
        name.equals(CONSTRUCTOR)
            ? Arrays.stream(type.getDeclaredConstructors()).filter(Members::isVisible)
            : Members.methods(type)
                .filter(
                    method ->
                        method.getName().equals(name) && (!isStatic || Members.isStatic(method)));
    Map<String, Executable> distinct = new TreeMap<>();
    named
        .filter(
            each ->
                each.isVarArgs()
                    ? arity >= each.getParameterCount() - 1
                    : arity == each.getParameterCount())
        .forEach(each -> distinct.putIfAbsent(Arrays.toString(each.getParameterTypes()), each));
    return new ArrayList<>(distinct.values());
  }

  static String noMethod(Class<?> type, String name, int arity, boolean isStatic) {
    Set<String> others =
        Members.methods(type)
            .map(method -> method.getName())
            .filter(other -> !other.equals(name))
            .collect(Collectors.toCollection(TreeSet::new));
    String what =
        name.equals(CONSTRUCTOR)
            ? "constructor"
            : (isStatic ? "static method '" : "method '") + name + "'";
    return type.getTypeName()
        + " has no "
        + what
        + " that takes "
        + arity
        + (arity == 1 ? " argument." : " arguments.")
        + Spelling.hint(name, others);
  }

  @Nullable Object call(@Nullable Object receiver, @Nullable Object[] values) {
    Candidate best = null;
    long least = NO_MATCH;
    for (Candidate candidate : candidates) {
      long cost = candidate.cost(values, false);
      if (cost < least || (cost == least && best != null && candidate.isNarrowerThan(best))) {
        best = candidate;
        least = cost;
      }
    }
    if (best == null) {
      best =
          candidates.stream()
              .filter(each -> each.cost(values, true) < NO_MATCH)
              .min(Comparator.comparingLong(each -> each.cost(values, true)))
              .orElseThrow(() -> noMatchingOverload(values));
    }
    return Members.read(best.member, receiver, best.arguments(values));
  }

  /** Whether the value is wanted as a class of the application's, and not as any stream. */
  boolean asksForOwnClassOf(Object value) {
    return candidates.stream()
        .flatMap(candidate -> Arrays.stream(candidate.parameters))
        .anyMatch(parameter -> !JavaTypes.isJdk(parameter) && parameter.isInstance(value));
  }

  private KeyException noMatchingOverload(@Nullable Object[] values) {
    String given = Arrays.stream(values).map(JavaTypes::describe).collect(Collectors.joining(", "));
    return new KeyException("no '" + name + "' of " + type.getTypeName() + " takes " + given);
  }

  private static int cost(@Nullable Object value, Class<?> parameter, Class<?> boxed) {
    if (value == null) {
      return parameter.isPrimitive() ? NO_MATCH : SUPERTYPE;
    } else if (boxed.isInstance(value)) {
      return boxed == value.getClass() ? 0 : SUPERTYPE;
    }
    int from = WIDENING.indexOf(value.getClass());
    int steps = WIDENING.indexOf(boxed) - from;
    return parameter.isPrimitive() && from >= 0 && steps > 0 ? steps : NO_MATCH;
  }

  private static final class Candidate {
    final Member member;
    final Class<?>[] parameters;
    final Class<?>[] boxed;
    final boolean varargs;

    Candidate(Executable executable) {
      member = Members.accessible(executable);
      parameters = executable.getParameterTypes();
      boxed = Arrays.stream(parameters).map(JavaTypes::boxed).toArray(Class<?>[]::new);
      varargs = executable.isVarArgs();
    }

    /**
     * The index of the first value that goes into the varargs array; past the end if there is none.
     */
    int varargsStart(@Nullable Object[] values) {
      int last = parameters.length - 1;
      boolean gathers =
          varargs
              && !(values.length == parameters.length && parameters[last].isInstance(values[last]));
      return gathers ? last : Integer.MAX_VALUE;
    }

    long cost(@Nullable Object[] values, boolean converting) {
      int from = varargsStart(values);
      long total = from <= values.length ? VARARGS : 0;
      for (int i = 0; i < values.length; i++) {
        Class<?> parameter = i < from ? parameters[i] : parameters[from].getComponentType();
        int cost =
            Overloads.cost(values[i], parameter, i < from ? boxed[i] : JavaTypes.boxed(parameter));
        total +=
            cost == NO_MATCH && converting && MvelOperators.canConvert(values[i], parameter)
                ? CONVERTED
                : cost;
      }
      return total;
    }

    boolean isNarrowerThan(Candidate other) {
      return parameters.length == other.parameters.length
          && IntStream.range(0, parameters.length)
              .allMatch(i -> other.parameters[i].isAssignableFrom(parameters[i]));
    }

    @Nullable Object[] arguments(@Nullable Object[] values) {
      int from = varargsStart(values);
      @Nullable Object[] arguments = new Object[parameters.length];
      for (int i = 0; i < Math.min(from, values.length); i++) {
        arguments[i] = convert(values[i], parameters[i], boxed[i]);
      }
      if (from <= values.length) {
        Class<?> component = parameters[from].getComponentType();
        Object rest = Array.newInstance(component, values.length - from);
        for (int i = from; i < values.length; i++) {
          Array.set(rest, i - from, convert(values[i], component, JavaTypes.boxed(component)));
        }
        arguments[from] = rest;
      }
      return arguments;
    }

    private static @Nullable Object convert(
        @Nullable Object value, Class<?> parameter, Class<?> boxed) {
      return value != null && Overloads.cost(value, parameter, boxed) == NO_MATCH
          ? MvelOperators.convert(value, parameter)
          : value;
    }
  }
}
