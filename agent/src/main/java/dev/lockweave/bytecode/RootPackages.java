package dev.lockweave.bytecode;

import java.util.regex.Pattern;

/** Tells whose code a class is from the start of its name, which may have dots or slashes. */
public final class RootPackages {
  private static final String FRAMEWORKS =
      "(java|javax|jakarta|jdk|sun|kotlin|scala|groovy|reactor|redis\\.clients|lombok"
          + "|org\\.(springframework|apache|eclipse|jboss|hibernate|mybatis|redisson|quartz|aspectj"
          + "|aopalliance|slf4j|glassfish|codehaus|dromara)|com\\.(google|alibaba|baomidou|fasterxml|sun)"
          + "|io\\.(micrometer|netty|lettuce|swagger|quarkus|micronaut)|cn\\.hutool)";

  private static final Pattern FRAMEWORK = Pattern.compile(FRAMEWORKS + "\\..*", Pattern.DOTALL);

  /** Under these, the first two parts of a name are shared by unrelated projects. */
  private static final Pattern SHARED_BY_PROJECTS =
      Pattern.compile(
          "("
              + FRAMEWORKS
              + "|(io|com)\\.(github|gitee|gitlab)|net\\.(sf|sourceforge)"
              + "|[a-z]{2}\\.(com?|org|gov|edu|ac|net))\\..*",
          Pattern.DOTALL);

  private RootPackages() {}

  /** The package that holds all of the code of the class's project, such as {@code com.acme}. */
  public static String of(String className) {
    String name = className.replace('/', '.');
    int end = 0;
    for (int parts = SHARED_BY_PROJECTS.matcher(name).matches() ? 3 : 2; parts > 0; parts--) {
      end = Math.max(end, name.indexOf('.', end + 1));
    }
    return name.substring(0, end);
  }

  /** Whether the class belongs to the JDK or to a well-known framework or library. */
  public static boolean isFramework(String className) {
    return FRAMEWORK.matcher(className.replace('/', '.')).matches();
  }
}
