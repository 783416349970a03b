package dev.lockweave.instrument;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.Project;
import dev.lockweave.instrument.match.ClassDeclaration;
import dev.lockweave.instrument.match.ClassFileSource;
import java.util.Collections;
import java.util.HashMap;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AdviceWeaverTest {
  static class Till {
    String pay(long amount, String account) {
      String receipt = account + amount;
      return receipt;
    }
  }

  /** As when another agent's advice has come first, and has moved the arguments. */
  @Test
  void argumentNamesSurviveWeaving() {
    byte[] plain = ClassFileSource.of(Till.class.getClassLoader()).read(Till.class.getName());
    byte[] woven =
        AdviceWeaver.weave(plain, Set.of(ClassDeclaration.read(plain).methods.get(0).id));
    assertThat(ClassDeclaration.read(woven).methods.get(0).argumentNames)
        .containsExactly("amount", "account");
  }

  /** Real code from several compilers and releases: picocli's class files are Java 5's. */
  @ParameterizedTest
  @ValueSource(
      classes = {picocli.CommandLine.class, org.yaml.snakeyaml.Yaml.class, org.mvel2.MVEL.class})
  void everyMethodOfALibraryPassesTheVerifierOnceWoven(Class<?> member) throws Exception {
    var woven = new HashMap<String, byte[]>();
    try (var jar = new ZipFile(Project.locationOf(member).toFile())) {
      for (var entry : Collections.list(jar.entries())) {
        if (entry.getName().matches("[\\w/$]+\\.class")) {
          byte[] plain = jar.getInputStream(entry).readAllBytes();
          Set<String> methods =
              ClassDeclaration.read(plain).methods.stream()
                  .filter(method -> !method.isAbstract())
                  .map(method -> method.id)
                  .collect(Collectors.toSet());
          byte[] result = AdviceWeaver.weave(plain, methods);
          assertThat(new String(result, ISO_8859_1).contains("LockweaveBridge"))
              .isEqualTo(!methods.isEmpty());
          woven.put(entry.getName().replace(".class", "").replace('/', '.'), result);
        }
      }
    }
    var loader =
        new ClassLoader(ClassLoader.getPlatformClassLoader()) {
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] bytes = woven.get(name);
            if (bytes == null) {
              throw new ClassNotFoundException(name);
            }
            return defineClass(name, bytes, 0, bytes.length);
          }
        };
    assertThat(woven).hasSizeGreaterThan(100);
    for (String name : woven.keySet()) {
      // Listing its constructors links a class, and so verifies it, without running its code.
      loader.loadClass(name).getDeclaredConstructors();
    }
  }
}
