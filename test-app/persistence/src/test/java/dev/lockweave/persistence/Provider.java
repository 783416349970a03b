package dev.lockweave.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.transactions.ForkedJUnit;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Leftovers;
import dev.lockweave.harness.Project;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.hibernate.bytecode.enhance.spi.DefaultEnhancementContext;
import org.hibernate.bytecode.internal.BytecodeProviderInitiator;

/**
 * A JPA provider to run the cases on. They are written for the current Hibernate, and compiled
 * again for each of the others, with {@code javax} in place of {@code jakarta} for the older ones.
 */
enum Provider {
  HIBERNATE_7,
  HIBERNATE_6,
  HIBERNATE_5,
  HIBERNATE_4,
  ECLIPSELINK_4,
  ECLIPSELINK_2;

  private Path[] classPath;

  boolean isHibernate() {
    return name().startsWith("HIBERNATE");
  }

  boolean canRun(String className) {
    if (className.startsWith("Hibernate6")) {
      return isHibernate() && !isJavax();
    }
    if (className.startsWith("HibernateCache")) {
      // Hibernate 4 has another interface for its second-level cache.
      return isHibernate() && this != HIBERNATE_4;
    }
    return !className.startsWith(isHibernate() ? "EclipseLink" : "Hibernate");
  }

  private boolean isJavax() {
    return this == HIBERNATE_5 || this == HIBERNATE_4 || this == ECLIPSELINK_2;
  }

  Jvm jvm() throws IOException {
    if (classPath == null) {
      classPath = prepare();
    }
    Jvm jvm = Jvm.main(ForkedJUnit.class.getName()).classPath(classPath);
    if (this == HIBERNATE_4 || this == HIBERNATE_5) {
      jvm.options("--add-opens=java.base/java.lang=ALL-UNNAMED")
          .property("mariadb.dialect", "org.hibernate.dialect.MySQL5InnoDBDialect");
    }
    jvm.property("enhanced", this == HIBERNATE_7);
    if (this == HIBERNATE_4) {
      // Its JPA metamodel cannot describe an array.
      jvm.property("hibernate.ejb.metamodel.population", "disabled");
    }
    if (this == ECLIPSELINK_2) {
      // Woven entities track their own changes, which EclipseLink otherwise finds by comparison.
      jvm.options("-javaagent:" + libraries().get(0));
    }
    return jvm;
  }

  private Path[] prepare() throws IOException {
    Path classes = Leftovers.folder();
    String unit =
        Files.readString(
            Project.file(
                "test-app/persistence/src/test/resources/persistence-"
                    + (isJavax() ? "javax" : "jakarta")
                    + ".xml"));
    Files.writeString(
        Files.createDirectory(classes.resolve("META-INF")).resolve("persistence.xml"),
        isHibernate() ? unit : unit.replaceAll(".*jpa\\.Hibernate.*", ""));
    Files.copy(
        Project.file("test-app/persistence/src/test/resources/eclipselink-orm.xml"),
        classes.resolve("META-INF/eclipselink-orm.xml"));
    List<Path> path = new ArrayList<>(List.of(classes));
    List<Path> own = split(System.getProperty("java.class.path"));
    if (this == HIBERNATE_7) {
      path.addAll(own);
      enhance("com.acme.persistence.jpa.HibernateMappingCases$EnhancedAccount", classes);
    } else {
      path.addAll(libraries());
      own.stream().filter(Provider::servesAnyProvider).forEach(path::add);
      compile(classes, path);
    }
    return path.toArray(Path[]::new);
  }

  /** Does what Hibernate's build plug-in would do, to one class. */
  private static void enhance(String className, Path classes) throws IOException {
    String file = className.replace('.', '/') + ".class";
    try (InputStream plain = ClassLoader.getSystemResourceAsStream(file)) {
      byte[] enhanced =
          BytecodeProviderInitiator.buildDefaultBytecodeProvider()
              .getEnhancer(new DefaultEnhancementContext())
              .enhance(className, plain.readAllBytes());
      Files.createDirectories(classes.resolve(file).getParent());
      Files.write(classes.resolve(file), enhanced);
    }
  }

  private static boolean servesAnyProvider(Path entry) {
    return !entry.toString().matches(".*(hibernate|jakarta|springframework|logback)[^/]*/.*\\.jar");
  }

  private List<Path> libraries() throws IOException {
    String module = name().toLowerCase(Locale.ROOT).replace('_', '-');
    return split(
        Files.readString(
            Project.file("test-app/library-versions/" + module + "/target/classpath.txt")));
  }

  private void compile(Path classes, List<Path> path) throws IOException {
    List<String> arguments =
        new ArrayList<>(List.of("-g", "-proc:none", "-nowarn", "-d", classes.toString()));
    arguments.add("-cp");
    arguments.add(String.join(File.pathSeparator, path.stream().map(Path::toString).toList()));
    Path sources = Leftovers.folder();
    try (var files =
        Files.list(Project.file("test-app/persistence/src/test/java/com/acme/persistence/jpa"))) {
      for (Path file : files.filter(each -> canRun(each.getFileName().toString())).toList()) {
        String text = Files.readString(file);
        Path copy = sources.resolve(file.getFileName());
        Files.writeString(copy, isJavax() ? text.replace("jakarta.", "javax.") : text);
        arguments.add(copy.toString());
      }
    }
    var errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, errors, arguments.toArray(String[]::new));
    assertThat(status).as(errors::toString).isZero();
  }

  private static List<Path> split(String classPath) {
    return Stream.of(classPath.split(File.pathSeparator)).map(Path::of).toList();
  }
}
