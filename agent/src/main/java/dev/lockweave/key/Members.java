package dev.lockweave.key;

import dev.lockweave.host.ReflectiveAccess;
import dev.lockweave.host.Supertypes;
import dev.lockweave.text.Spelling;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds and reads the members of the application's classes, whatever their visibility. */
public final class Members {
  private Members() {}

  /**
   * What {@code object.name} reads. A method that merely has the name is not a property, so that
   * {@code order.cancel} cancels nothing; only SpEL, which must give Spring's result, calls it.
   */
  public static Optional<Member> property(Class<?> type, String name, boolean spel) {
    String capitalised = Character.toUpperCase(name.charAt(0)) + name.substring(1);
    boolean size =
        (name.equals("size") && Collection.class.isAssignableFrom(type))
            || (name.equals("length") && CharSequence.class.isAssignableFrom(type));
    boolean component = JavaTypes.isRecord(type) && fields(type).anyMatch(named(name));
    Stream<Member> candidates =
        Stream.<Stream<? extends Member>>of(
                getters(type).filter(named("get" + capitalised).or(named("get" + name))),
                getters(type).filter(named("is" + capitalised)).filter(Members::givesBoolean),
                getters(type)
                    .filter(named(name))
                    .filter(
                        method ->
                            size
                                || component
                                || (spel && Modifier.isPublic(method.getModifiers()))),
                fields(type).filter(named(name)))
            .flatMap(members -> members);
    boolean entriesFirst = !spel && Map.class.isAssignableFrom(type);
    return candidates
        .filter(member -> !entriesFirst || !JavaTypes.isJdk(member.getDeclaringClass()))
        .findFirst();
  }

  public static String noProperty(Class<?> type, String name) {
    Set<String> names = new TreeSet<>();
    fields(type).filter(field -> !isStatic(field)).forEach(field -> names.add(field.getName()));
    getters(type)
        .map(getter -> getter.getName())
        .filter(getter -> getter.matches("(get|is)[A-Z].*") && !getter.equals("getClass"))
        .map(getter -> getter.replaceFirst("get|is", ""))
        .forEach(rest -> names.add(Character.toLowerCase(rest.charAt(0)) + rest.substring(1)));
    String hint =
        getters(type).anyMatch(named(name))
            ? " To call the method, write " + name + "()."
            : Spelling.hint(name, names);
    return type.getTypeName() + " has no property '" + name + "'." + hint;
  }

  public static Member constant(Class<?> type, String name) {
    List<Field> constants = fields(type).filter(Members::isStatic).collect(Collectors.toList());
    List<String> names = constants.stream().map(Field::getName).collect(Collectors.toList());
    if (!names.contains(name)) {
      throw new KeyException(
          type.getName() + " has no static field '" + name + "'." + Spelling.hint(name, names));
    }
    return constants.get(names.indexOf(name));
  }

  /** The methods of a type and its supertypes, overriding ones first. */
  public static Stream<Method> methods(Class<?> type) {
    return Supertypes.of(type).stream()
        .flatMap(each -> Arrays.stream(each.getDeclaredMethods()))
        .filter(method -> !method.isSynthetic() && isVisible(method));
  }

  /** The JDK's private members differ between releases, so no key may depend on them. */
  public static boolean isVisible(Member member) {
    return Modifier.isPublic(member.getModifiers()) || !JavaTypes.isJdk(member.getDeclaringClass());
  }

  public static boolean isStatic(Member member) {
    return Modifier.isStatic(member.getModifiers());
  }

  public static Type typeOf(Member member) {
    if (member instanceof Field) {
      return ((Field) member).getGenericType();
    }
    return member instanceof Method
        ? ((Method) member).getGenericReturnType()
        : member.getDeclaringClass();
  }

  /** Returns the member in a form that the agent is allowed to call or read. */
  public static Member accessible(Member member) {
    if (!JavaTypes.isJdk(member.getDeclaringClass())) {
      return member instanceof Field
          ? ReflectiveAccess.to((Field) member)
          : ReflectiveAccess.to((Executable) member);
    }
    if (!(member instanceof Method) || isStatic(member)) {
      return member;
    }
    // A method of a non-public JDK class is called through a public supertype that declares it.
    Method method = (Method) member;
    return Supertypes.of(method.getDeclaringClass()).stream()
        .filter(type -> Modifier.isPublic(type.getModifiers()) && type.getName().startsWith("java"))
        .flatMap(type -> Arrays.stream(type.getMethods()))
        .filter(named(method.getName()))
        .filter(other -> Arrays.equals(other.getParameterTypes(), method.getParameterTypes()))
        .filter(other -> Modifier.isPublic(other.getDeclaringClass().getModifiers()))
        .findFirst()
        .orElseGet(() -> ReflectiveAccess.to(method));
  }

  /** Reads a field, or calls a method or constructor, that {@link #accessible} gave. */
  public static @Nullable Object read(
      Member member, @Nullable Object target, @Nullable Object... arguments) {
    try {
      if (member instanceof Method) {
        return ((Method) member).invoke(target, arguments);
      }
      return member instanceof Field
          ? ((Field) member).get(target)
          : ((Constructor<?>) member).newInstance(arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      throw new KeyException(member.getName() + "() threw " + e.getCause(), e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new KeyException(member + " cannot be used: " + e, e);
    }
  }

  /** Reads a property of a library's object, whose class the agent cannot compile against. */
  public static @Nullable Object get(Object object, String name) {
    Class<?> type = object.getClass();
    return read(
        accessible(
            property(type, name, true).orElseThrow(() -> new KeyException(noProperty(type, name)))),
        object);
  }

  private static Stream<Method> getters(Class<?> type) {
    return methods(type)
        .filter(method -> method.getParameterCount() == 0 && method.getReturnType() != void.class);
  }

  public static Stream<Field> fields(Class<?> type) {
    return Supertypes.of(type).stream()
        .flatMap(each -> Arrays.stream(each.getDeclaredFields()))
        .filter(field -> !field.isSynthetic() && isVisible(field));
  }

  private static boolean givesBoolean(Method method) {
    return JavaTypes.boxed(method.getReturnType()) == Boolean.class;
  }

  private static Predicate<Member> named(String name) {
    return member -> member.getName().equals(name);
  }
}
