package dev.lockweave.cli.scan;

import com.grack.nanojson.JsonWriter;
import dev.lockweave.cli.application.ApplicationClasses;
import dev.lockweave.cli.application.ClassFile;
import dev.lockweave.instrument.match.MethodDeclaration;
import dev.lockweave.instrument.match.MethodDeclarations;
import dev.lockweave.text.Printable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Finds what needs a distributed lock in an application's classes, and drafts the rules. */
public final class ApplicationScanner {
  private static final int MAX_LIBRARIES_NAMED = 10;

  private final int classes;
  private final List<String> skippedLibraries;
  private final DraftRules draft;

  private final Set<String> invalid = new ConcurrentSkipListSet<>();
  private final ClassIndex classIndex;
  private final ScheduledJobs jobs;

  /** Reads the classes on every core, and calls {@code progress} after each. */
  public ApplicationScanner(
      ApplicationClasses application, List<ClassFile> chosen, Runnable progress) {
    this.classes = chosen.size();
    this.skippedLibraries = application.skippedLibraries();
    this.classIndex = new ClassIndex(application);
    List<ClassFile> candidates =
        chosen.parallelStream()
            .filter(file -> isCandidate(file, progress))
            .sorted(Comparator.comparing(file -> file.name))
            .collect(Collectors.toList());
    this.jobs = new ScheduledJobs(classIndex, candidates);
    List<Finding> findings =
        candidates.parallelStream()
            .flatMap(file -> findIn(file).stream())
            .collect(Collectors.toCollection(ArrayList::new));
    findings.addAll(0, LockAnnotations.in(candidates, classIndex));
    this.draft = new DraftRules(findings);
  }

  public List<String> yaml() {
    List<String> comments = new ArrayList<>();
    if (!skippedLibraries.isEmpty()) {
      comments.add("Left out as bundled libraries; --libraries or --package takes them in:");
      skippedLibraries.stream()
          .limit(MAX_LIBRARIES_NAMED)
          .forEach(name -> comments.add("  " + name));
    }
    if (skippedLibraries.size() > MAX_LIBRARIES_NAMED) {
      comments.add("  and " + (skippedLibraries.size() - MAX_LIBRARIES_NAMED) + " more");
    }
    return draft.yaml("scan", "from " + classes + " class(es)", comments);
  }

  public String json() {
    return Printable.ascii(
        JsonWriter.string()
            .object()
            .value("classes", classes)
            .array("leftOut", skippedLibraries)
            .array("invalid", invalid())
            .array("findings", draft.jsonFindings())
            .end()
            .done());
  }

  /** The classes that could not be scanned, each with the reason. */
  public List<String> invalid() {
    return new ArrayList<>(invalid);
  }

  private boolean isCandidate(ClassFile file, Runnable progress) {
    progress.run();
    return readOrReport(
        () -> file.read((reader, bytes) -> ClassFilter.accepts(reader, bytes, classIndex)), false);
  }

  private List<Finding> findIn(ClassFile file) {
    return readOrReport(() -> examine(file), Collections.emptyList());
  }

  private <T> T readOrReport(Supplier<T> reading, T fallback) {
    try {
      return reading.get();
    } catch (IllegalArgumentException e) {
      invalid.add(String.valueOf(e.getMessage()));
      return fallback;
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
        ScannedMethod method = new ScannedMethod(type, node, arguments, classIndex);
        jobs.in(method).ifPresent(found::add);

        found.addAll(InJvmLocks.in(method));
      }
    }
    return found;
  }
}
