package dev.lockweave.discovery.weaving;

import dev.lockweave.bytecode.ClassFiles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Which methods the methods of one class call, by name alone: overloads count as one. Names are
 * interned, because thousands of these are kept while discovery runs.
 */
final class ClassCalls {
  private static final Pattern DATABASE_API =
      Pattern.compile(
          "java\\.sql\\.(Connection|\\w*Statement)$"
              + "|(javax|jakarta)\\.persistence\\.(EntityManager|EntityTransaction|\\w*Query)$"
              + "|org\\.springframework\\.(jdbc|orm|transaction|data\\.(\\w+\\.)?repository)\\."
              + "|org\\.(hibernate|mybatis\\.spring|jooq|jdbi|apache\\.(ibatis|commons\\.dbutils))\\."
              + "|com\\.(baomidou|ibatis|querydsl|mybatisflex|jfinal\\.plugin)\\."
              + "|tk\\.mybatis\\.|io\\.ebean\\.|cn\\.hutool\\.db\\.|groovy\\.sql\\.");

  /** These stand where a class's name would, and no class can have them. */
  private static final String CALLER = ";caller";

  private static final String DATABASE = ";database";

  final String name;
  final List<String> supertypes = new ArrayList<>(2);

  /** Whether it extends a type of a database library, as a Spring Data repository does. */
  final boolean extendsDatabaseApi;

  final boolean isInterface;

  /**
   * Pairs of a class and a method, in one array because objects would take twice the memory. A
   * method of this class has {@link #CALLER} for its class, and what it calls follows it. Methods
   * that call neither a database library nor the application are left out.
   */
  private final String[] calls;

  ClassCalls(byte[] classFile, Predicate<String> isApplicationClass) {
    ClassReader reader = ClassFiles.reader(classFile);
    name = binaryName(reader.getClassName());
    isInterface = (reader.getAccess() & Opcodes.ACC_INTERFACE) != 0;
    Stream.concat(Stream.of(reader.getSuperName()), Stream.of(reader.getInterfaces()))
        .filter(Objects::nonNull)
        .forEach(supertype -> supertypes.add(binaryName(supertype)));
    extendsDatabaseApi = supertypes.stream().anyMatch(ClassCalls::isDatabaseApi);
    supertypes.removeIf(isApplicationClass.negate());
    List<String> pairs = new ArrayList<>();
    reader.accept(
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public MethodVisitor visitMethod(
              int access, String method, String descriptor, String generics, String[] thrown) {
            return new CallReader(method, isApplicationClass, pairs);
          }
        },
        ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    calls = pairs.toArray(new String[0]);
  }

  int approximateBytes() {
    return 240 + 4 * calls.length;
  }

  /** The methods that call a database library, or a class and method that the test accepts. */
  Set<String> methodsCalling(BiPredicate<String, String> isWanted) {
    Set<String> found = new HashSet<>();
    String caller = "";
    for (int i = 0; i < calls.length; i += 2) {
      if (calls[i].equals(CALLER)) {
        caller = calls[i + 1];
      } else if (calls[i].equals(DATABASE) || isWanted.test(calls[i], calls[i + 1])) {
        found.add(caller);
      }
    }
    return found;
  }

  Set<String> calledClasses() {
    Set<String> classes = new LinkedHashSet<>();
    for (int i = 0; i < calls.length; i += 2) {
      classes.add(calls[i]);
    }
    classes.removeAll(Arrays.asList(CALLER, DATABASE));
    return classes;
  }

  private static boolean isDatabaseApi(String className) {
    return DATABASE_API.matcher(className).lookingAt();
  }

  private static String binaryName(String internalName) {
    return internalName.replace('/', '.').intern();
  }

  private static final class CallReader extends MethodVisitor {
    private final String method;
    private final Predicate<String> isApplicationClass;
    private final List<String> pairs;
    private final Set<List<String>> calls = new LinkedHashSet<>();

    CallReader(String method, Predicate<String> isApplicationClass, List<String> pairs) {
      super(Opcodes.ASM9);
      this.method = method;
      this.isApplicationClass = isApplicationClass;
      this.pairs = pairs;
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String called, String descriptor, boolean onInterface) {
      noteCall(owner, called);
    }

    /** A method that makes a lambda counts as calling it. */
    @Override
    public void visitInvokeDynamicInsn(
        String called, String descriptor, Handle bootstrap, Object... arguments) {
      for (Object argument : arguments) {
        if (argument instanceof Handle) {
          noteCall(((Handle) argument).getOwner(), ((Handle) argument).getName());
        }
      }
    }

    private void noteCall(String owner, String called) {
      String className = owner.replace('/', '.');
      if (isDatabaseApi(className)) {
        calls.add(Arrays.asList(DATABASE, ""));
      } else if (isApplicationClass.test(className)) {
        calls.add(Arrays.asList(className.intern(), called.intern()));
      }
    }

    @Override
    public void visitEnd() {
      if (!calls.isEmpty()) {
        Collections.addAll(pairs, CALLER, method.intern());
        calls.forEach(pairs::addAll);
      }
    }
  }
}
