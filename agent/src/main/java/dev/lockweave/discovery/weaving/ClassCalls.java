package dev.lockweave.discovery.weaving;

import dev.lockweave.bytecode.ClassFiles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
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

  final String name;
  final List<String> supertypes = new ArrayList<>(2);

  /** Whether it extends a type of a database library, as a Spring Data repository does. */
  final boolean extendsDatabaseApi;

  final boolean isInterface;

  /** The methods that call a database library or another method of the application. */
  final List<CallingMethod> methods = new ArrayList<>(0);

  ClassCalls(byte[] classFile, Predicate<String> isApplicationClass) {
    ClassReader reader = ClassFiles.reader(classFile);
    name = binaryName(reader.getClassName());
    isInterface = (reader.getAccess() & Opcodes.ACC_INTERFACE) != 0;
    Stream.concat(Stream.of(reader.getSuperName()), Stream.of(reader.getInterfaces()))
        .filter(Objects::nonNull)
        .forEach(supertype -> supertypes.add(binaryName(supertype)));
    extendsDatabaseApi = supertypes.stream().anyMatch(ClassCalls::isDatabaseApi);
    supertypes.removeIf(isApplicationClass.negate());
    reader.accept(
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public MethodVisitor visitMethod(
              int access, String method, String descriptor, String generics, String[] thrown) {
            return new CallReader(method, isApplicationClass);
          }
        },
        ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
  }

  private static boolean isDatabaseApi(String className) {
    return DATABASE_API.matcher(className).lookingAt();
  }

  private static String binaryName(String internalName) {
    return internalName.replace('/', '.').intern();
  }

  static final class CallingMethod {
    final String name;
    final boolean callsDatabaseApi;
    final String[] calledClasses;
    final String[] calledMethods;

    CallingMethod(String name, boolean callsDatabaseApi, Set<List<String>> calls) {
      this.name = name.intern();
      this.callsDatabaseApi = callsDatabaseApi;
      this.calledClasses = calls.stream().map(call -> call.get(0)).toArray(String[]::new);
      this.calledMethods = calls.stream().map(call -> call.get(1)).toArray(String[]::new);
    }
  }

  private final class CallReader extends MethodVisitor {
    private final String method;
    private final Predicate<String> isApplicationClass;
    private final Set<List<String>> calls = new LinkedHashSet<>();
    private boolean callsDatabaseApi;

    CallReader(String method, Predicate<String> isApplicationClass) {
      super(Opcodes.ASM9);
      this.method = method;
      this.isApplicationClass = isApplicationClass;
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
        callsDatabaseApi = true;
      } else if (isApplicationClass.test(className)) {
        calls.add(Arrays.asList(className.intern(), called.intern()));
      }
    }

    @Override
    public void visitEnd() {
      if (callsDatabaseApi || !calls.isEmpty()) {
        methods.add(new CallingMethod(method, callsDatabaseApi, calls));
      }
    }
  }
}
