package dev.lockweave.hosts;

import com.acme.felix.FelixHost;
import dev.lockweave.harness.Jdk;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Leftovers;
import dev.lockweave.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.felix.framework.Felix;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ModuleSystemsIT {
  @AutoClose private final BankFixture bank = new BankFixture();

  @Test
  void aNamedModuleThatExportsNothingIsLocked() throws IOException {
    assertLocksOnlyWithTheAgent(namedModule(), "acme.bank/");
  }

  @Test
  @Tag("all")
  void aNamedModuleIsLockedOnJava25() throws IOException {
    assertLocksOnlyWithTheAgent(namedModule().on(Jdk.JAVA_25), "acme.bank/");
  }

  @ParameterizedTest
  @EnumSource
  @Tag("all")
  void aBundleInFelixIsLocked(Jdk jdk) throws IOException {
    Path bundle =
        new Archive()
            .classes("", "bank", "bundle")
            .pack(
                "bank.jar",
                "Bundle-ManifestVersion: 2",
                "Bundle-SymbolicName: acme.bank",
                "Bundle-Activator: com.acme.bundle.Activator",
                "Import-Package: org.osgi.framework");
    Jvm felix =
        Jvm.main(FelixHost.class.getName())
            .classPath(new Archive().classes("", "felix").pack("host.jar"))
            .classPath(Felix.class)
            .args(bundle.toUri());
    assertLocksOnlyWithTheAgent(felix.on(jdk), "BundleClassLoader");
  }

  @ParameterizedTest
  @EnumSource(names = {"CURRENT", "JAVA_25"})
  @Tag("all")
  void aModuleInJbossModulesIsLocked(Jdk jdk) throws IOException {
    Path modules = Leftovers.folder();
    Path module = Files.createDirectories(modules.resolve("acme/bank/main"));
    Files.copy(new Archive().classes("", "bank").pack("bank.jar"), module.resolve("bank.jar"));
    Files.writeString(
        module.resolve("module.xml"),
        """
        <module xmlns="urn:jboss:module:1.9" name="acme.bank">
          <main-class name="com.acme.bank.Teller"/>
          <resources><resource-root path="bank.jar"/></resources>
        </module>
        """);
    Jvm jboss =
        Jvm.jar(Project.locationOf(org.jboss.modules.Main.class)).args("-mp", modules, "acme.bank");
    assertLocksOnlyWithTheAgent(jboss.on(jdk), "org.jboss.modules.ModuleClassLoader");
  }

  private static Jvm namedModule() throws IOException {
    Path jar = new Archive().classes("", "bank").moduleInfo("module acme.bank {}").pack("bank.jar");
    return Jvm.module("acme.bank/com.acme.bank.Teller").options("--module-path", jar.toString());
  }

  private void assertLocksOnlyWithTheAgent(Jvm jvm, String host) {
    BankFixture.assertOverlaps(jvm);
    bank.assertLocks(jvm.rules(bank.rules()), host);
  }
}
