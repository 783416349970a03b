package dev.lockweave.instrument.match;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.Guarded;
import dev.lockweave.bytecode.ClassFiles;
import dev.lockweave.rules.Rule;
import dev.lockweave.rules.RulesFile;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/** What a template gets from the class file of an annotated method. */
class AdoptedAnnotationsTest {
  private static final String DISCOVERER = "org.springframework.core.%sParameterNameDiscoverer";
  private static final Set<String> NEW_SPRING = Set.of(DISCOVERER.formatted("Default"));
  private static final Set<String> OLD_SPRING =
      Set.of(DISCOVERER.formatted("Default"), DISCOVERER.formatted("LocalVariableTable"));

  static class Orders {
    @Guarded(positions = {1, 0})
    void pay(String id, String account) {}
  }

  @Test
  void anArrayOfNumbersIsAList() {
    Rule rule = rule("exact-key: \"{join(':', positions)}\"", OLD_SPRING, false);
    assertThat(rule.key.get(0).text).isEqualTo("1:0");
  }

  @Test
  void aNameThatSpringCannotReadLeavesTheMethodToItsAspect() {
    String named = "exact-key: '{spel(named)}'";
    assertThat(rule(named, NEW_SPRING, false).leftToAspect).contains("#id", "-parameters");
    assertThat(rule(named, NEW_SPRING, true).leftToAspect).isNull();
    assertThat(rule(named, OLD_SPRING, false).leftToAspect).isNull();
    assertThat(rule(named + ", force-replace: true", NEW_SPRING, false).leftToAspect).isNull();
    assertThat(rule("exact-key: \"{spel('#p0')}\"", NEW_SPRING, false).leftToAspect).isNull();
  }

  @Test
  void soDoesAVariableThatIsNoArgument() {
    assertThat(rule("exact-key: '{spel(unknown)}'", OLD_SPRING, true).leftToAspect)
        .contains("'#tenant' is not an argument");
  }

  private static Rule rule(String fields, Set<String> springClasses, boolean withParameters) {
    String rules = "store: local\nrules: [{annotation: %s, replaces: a.B#c, %s}]";
    ClassFileSource real = ClassFileSource.of(Orders.class.getClassLoader());
    String orders = Orders.class.getName();
    ClassFileSource files =
        name -> {
          if (name.startsWith("org.springframework.")) {
            return springClasses.contains(name) ? emptyClass(name) : null;
          }
          return name.equals(orders) ? compiled(real.read(name), withParameters) : real.read(name);
        };
    var settings = RulesFile.parse(rules.formatted(Guarded.class.getName(), fields));
    return MethodMatcher.of(settings, files).match(orders).methods().get(0).matches().get(0).rule;
  }

  /** The class as it is with or without the compiler's {@code -parameters}. */
  private static byte[] compiled(byte[] classFile, boolean withParameters) {
    ClassNode type = new ClassNode();
    ClassFiles.reader(classFile).accept(type, 0);
    for (var method : type.methods) {
      method.parameters = null;
      if (withParameters && method.name.equals("pay")) {
        method.visitParameter("id", 0);
        method.visitParameter("account", 0);
      }
    }
    ClassWriter writer = new ClassWriter(0);
    type.accept(writer);
    return writer.toByteArray();
  }

  private static byte[] emptyClass(String name) {
    ClassWriter writer = new ClassWriter(0);
    writer.visit(Opcodes.V1_8, 0, name.replace('.', '/'), null, "java/lang/Object", null);
    return writer.toByteArray();
  }
}
