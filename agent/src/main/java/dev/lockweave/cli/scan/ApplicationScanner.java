package dev.lockweave.cli.scan;

import dev.lockweave.cli.application.ApplicationClasses;
import dev.lockweave.cli.application.ClassFile;
import dev.lockweave.instrument.match.MethodDeclaration;
import dev.lockweave.instrument.match.MethodDeclarations;
import dev.lockweave.rules.MethodPattern;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** What was found in an application's classes. */
public final class ApplicationScanner {
  private static final Pattern ODD = Pattern.compile("[^\\p{L}\\p{N}._#:-]");

  final int classes;
  final List<String> leftOut;
  final List<Finding> findings;

  private final Set<String> invalid = new ConcurrentSkipListSet<>();
  private final Lineage lineage;
  private final ScheduledJobs jobs;

  /** Reads the classes on every core, and calls {@code progress} after each. */
  public ApplicationScanner(
      ApplicationClasses application, List<ClassFile> chosen, Runnable progress) {
    this.classes = chosen.size();
    this.leftOut = application.leftOut();
    this.lineage = new Lineage(application);
    List<ClassFile> caught =
        chosen.parallelStream()
            .filter(file -> sift(file, progress))
            .sorted(Comparator.comparing(file -> file.name))
            .collect(Collectors.toList());
    this.jobs = new ScheduledJobs(lineage, caught);
    this.findings =
        caught.parallelStream()
            .flatMap(file -> findIn(file).stream())
            .collect(Collectors.toCollection(ArrayList::new));
    complete(findings);
    findings.addAll(0, LockAnnotations.in(caught, lineage));
  }

  /** The classes that could not be scanned, each with the reason. */
  public List<String> invalid() {
    return new ArrayList<>(invalid);
  }

  private boolean sift(ClassFile file, Runnable progress) {
    progress.run();
    return unlessInvalid(
        () -> file.read((reader, bytes) -> Sieve.catches(reader, bytes, lineage)), false);
  }

  private List<Finding> findIn(ClassFile file) {
    return unlessInvalid(() -> examine(file), Collections.emptyList());
  }

  private <T> T unlessInvalid(Supplier<T> reading, T nothing) {
    try {
      return reading.get();
    } catch (IllegalArgumentException e) {
      invalid.add(String.valueOf(e.getMessage()));
      return nothing;
    }
  }

  private List<Finding> examine(ClassFile file) {
    ClassNode type = file.tree();
    Map<String, List<String>> names = new HashMap<>();
    for (MethodDeclaration method : MethodDeclarations.in(file.bytes())) {
      names.put(method.name + method.descriptor, method.argumentNames);
    }
    List<Finding> found = new ArrayList<>();
    for (MethodNode node : type.methods) {
      List<String> arguments = names.get(node.name + node.desc);
      if (arguments != null && (node.access & (Opcodes.ACC_BRIDGE | Opcodes.ACC_NATIVE)) == 0) {
        Method method = new Method(type, node, arguments, lineage);
        jobs.in(method).ifPresent(found::add);

        found.addAll(Guards.in(method));
      }
    }
    return found;
  }

  /** Other languages and obfuscators make names that no rule can spell; types must not clash. */
  private static void complete(List<Finding> findings) {
    Map<Object, String> familyByName = new HashMap<>();
    for (Finding finding : findings) {
      try {
        MethodPattern.parse(finding.method);
      } catch (IllegalArgumentException unspellable) {
        finding.noRule("A rule cannot spell this name; select it with a *.");
      }
      String family =
          finding.rule.getOrDefault("type", "exclusive").toString().replace("read", "write");
      Object given = finding.rule.get("name");
      String name = given == null ? finding.method.replaceAll("\\(.*", "") : given.toString();
      String plain = ODD.matcher(MethodPattern.dotted(name)).replaceAll("_");
      if (!familyByName.computeIfAbsent(plain, first -> family).equals(family)) {
        finding.set("name", plain + "." + family);
      } else if (given != null) {
        finding.set("name", plain);
      }
      finding.set("mode", "observe");
    }
  }
}
