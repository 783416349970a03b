package dev.lockweave.cli.check;

import dev.lockweave.cli.application.ApplicationClasses;
import dev.lockweave.cli.application.ClassFile;
import dev.lockweave.cli.application.StrippedClassLoader;
import dev.lockweave.instrument.AdviceWeaver;
import dev.lockweave.instrument.match.ClassMatch;
import dev.lockweave.instrument.match.MatchCriteria;
import dev.lockweave.instrument.match.MatchedMethod;
import dev.lockweave.instrument.match.MethodMatcher;
import dev.lockweave.rules.Settings;
import java.util.Collections;
import java.util.Set;

/** Meets each class of an application as the agent would when it is loaded. */
public final class RulesChecker {
  private final ApplicationClasses application;
  private final CheckReport report;
  private final MethodMatcher selector;
  private final RuleMethodCheck fitting;
  private final UnmatchedRules coverage;
  private final Lambdas lambdas;

  private RulesChecker(Settings settings, ApplicationClasses application, CheckReport report) {
    StrippedClassLoader outlines = new StrippedClassLoader(application);
    this.application = application;
    this.report = report;
    this.selector =
        MethodMatcher.of(
            settings,
            name -> {
              ClassFile file = application.find(name);
              return file == null ? null : file.bytes();
            });
    this.fitting = new RuleMethodCheck(settings, application, outlines, report);
    this.coverage = new UnmatchedRules(application, selector);
    this.lambdas = new Lambdas(outlines, report);
  }

  /** Calls {@code progress} after each class. */
  public static void run(
      Settings settings, ApplicationClasses application, CheckReport report, Runnable progress) {
    RulesChecker check = new RulesChecker(settings, application, report);
    new MatchCriteria(settings, Collections.emptyList()).namedInJdk().forEach(check::meet);
    for (ClassFile file : application.classes()) {
      if (check.selector.catalog().header(file.name) != null) {
        check.meet(file.name);
      } else if (!file.inLibrary) {
        report.warning(file.name + " in " + file.origin + " is not a valid class file.");
      }
      progress.run();
    }
    check.coverage.report(settings, report);
    check.lambdas.findIn(application);
  }

  private void meet(String className) {
    ClassMatch selection = selector.select(className);
    selection.faults().forEach(report::problem);
    selection.mistakes().forEach(report::problem);
    coverage.note(className, selection);
    for (MatchedMethod selected : selection.methods()) {
      if (selected.method.isAbstract()) {
        lambdas.lookFor(className, selected);
      } else if (selection.faults().isEmpty()) {
        selected.matches().forEach(match -> fitting.check(selected.method, match));
        if (selected.needsWeaving()) {
          weave(selected);
        }
      }
    }
  }

  private void weave(MatchedMethod selected) {
    ClassFile file = application.find(selected.method.owner);
    Set<String> method = Collections.singleton(selected.method.id);
    try {
      if (file != null) {
        AdviceWeaver.weave(file.bytes(), method);
      }
    } catch (RuntimeException e) {
      report.problem(selected.method + " cannot be woven: " + e.getMessage() + ".");
    }
  }
}
