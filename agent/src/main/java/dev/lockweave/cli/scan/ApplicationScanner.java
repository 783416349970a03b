package dev.lockweave.cli.scan;

import com.grack.nanojson.JsonObject;
import dev.lockweave.cli.application.ApplicationClasses;
import dev.lockweave.cli.application.ClassFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Finds what needs a distributed lock in an application's classes, and drafts the rules. */
public final class ApplicationScanner {
  private static final int MAX_LIBRARIES_NAMED = 10;

  private static final int MAX_PACKAGES_NAMED = 5;

  private final ApplicationClasses application;
  private final int classes;
  private final List<String> skippedLibraries;
  private final Set<String> invalid = new ConcurrentSkipListSet<>();
  private final ScheduleAnnotations schedules;
  private final LockAnnotations lockAnnotations;
  private final DraftRules draft;

  /** Reads the classes on every core, and calls {@code progress} after each. */
  public ApplicationScanner(
      ApplicationClasses application,
      List<ClassFile> chosen,
      boolean withLibraries,
      Runnable progress) {
    this.application = application;
    this.classes = chosen.size();
    this.skippedLibraries = withLibraries ? Collections.emptyList() : application.libraries();
    CodeReferences references = new CodeReferences(application.index(), chosen);
    ApplicationProperties properties = new ApplicationProperties(application);
    this.schedules = new ScheduleAnnotations(application.index(), properties);
    this.lockAnnotations = new LockAnnotations(application, properties);
    List<ClassFile> candidates =
        chosen.parallelStream()
            .filter(file -> isCandidate(file, progress))
            .sorted(Comparator.comparing(file -> file.name))
            .collect(Collectors.toList());
    JobRules jobs = new JobRules(application, references, properties);
    List<Finding> findings = new ArrayList<>();
    // A job's rule comes before a lock's on the same method, so that a repeat does not wait first.
    findings.addAll(findIn(candidates, file -> jobs.in(internalName(file))));
    SpringXml xml = new SpringXml(application.ownConfigFiles());
    invalid.addAll(xml.unreadable());
    findings.addAll(
        readOrReport(
            () -> jobs.of(new XmlSchedules(application, xml, properties)), new ArrayList<>()));
    JobRules.dropRepeats(findings);
    findings.addAll(findIn(candidates, this::findLocks));
    findings.addAll(0, readOrReport(() -> lockAnnotations.findings(chosen), new ArrayList<>()));
    this.draft = new DraftRules(findings);
  }

  /** Someone without the source does not know the application's package either. */
  public static String suggestPackages(ApplicationClasses application) {
    List<String> found = application.packages();
    return found.isEmpty()
        ? ""
        : "Name its own code with --package, or scan every library with --libraries."
            + " The likeliest packages: "
            + String.join(", ", found.subList(0, Math.min(found.size(), MAX_PACKAGES_NAMED)));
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
    if (!skippedLibraries.isEmpty() && !draft.hasRules()) {
      comments.add(suggestPackages(application));
    }
    return draft.yaml("scan", "from " + classes + " class(es)", comments);
  }

  public JsonObject json() {
    return JsonObject.builder()
        .value("classes", classes)
        .array("leftOut", skippedLibraries)
        .array("invalid", invalid())
        .array("findings", draft.jsonFindings())
        .done();
  }

  /** The classes and files that could not be scanned, each with the reason. */
  public List<String> invalid() {
    return new ArrayList<>(invalid);
  }

  private boolean isCandidate(ClassFile file, Runnable progress) {
    progress.run();
    Predicate<String> isWanted =
        annotation -> {
          lockAnnotations.recordUse(annotation, file);
          return schedules.isSchedule(annotation);
        };
    return readOrReport(
        () -> file.read((reader, bytes) -> ClassFilter.accepts(reader, bytes, isWanted)), false);
  }

  private List<Finding> findIn(List<ClassFile> files, Function<ClassFile, List<Finding>> finder) {
    return files.parallelStream()
        .flatMap(file -> readOrReport(() -> finder.apply(file), new ArrayList<Finding>()).stream())
        .collect(Collectors.toList());
  }

  private static String internalName(ClassFile file) {
    return file.name.replace('.', '/');
  }

  private <T> T readOrReport(Supplier<T> reading, T fallback) {
    try {
      return reading.get();
    } catch (IllegalArgumentException e) {
      invalid.add(String.valueOf(e.getMessage()));
      return fallback;
    }
  }

  private List<Finding> findLocks(ClassFile file) {
    List<ScannedMethod> methods = ScannedMethod.allIn(file, application.index());
    List<Finding> found = new ArrayList<>(SingletonBeans.in(internalName(file), application));
    QuartzRules.oneAtATime(internalName(file), application).ifPresent(found::add);
    methods.forEach(method -> found.addAll(InJvmLocks.in(method)));
    return found;
  }
}
