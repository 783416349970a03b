package dev.lockweave.cli.check;

import dev.lockweave.cli.application.Application;
import dev.lockweave.cli.application.ClassFile;
import dev.lockweave.cli.application.Outlines;
import dev.lockweave.rules.Settings;
import dev.lockweave.select.Criteria;
import dev.lockweave.select.Selected;
import dev.lockweave.select.Selection;
import dev.lockweave.select.Selector;
import dev.lockweave.weave.Loom;
import java.util.Collections;
import java.util.Set;

/** Meets each class of an application as the agent would when it is loaded. */
public final class Check {
  private final Application application;
  private final Report report;
  private final Selector selector;
  private final Fitting fitting;
  private final Coverage coverage;
  private final Lambdas lambdas;

  private Check(Settings settings, Application application, Report report) {
    Outlines outlines = new Outlines(application);
    this.application = application;
    this.report = report;
    this.selector =
        Selector.of(
            settings,
            name -> {
              ClassFile file = application.find(name);
              return file == null ? null : file.bytes();
            });
    this.fitting = new Fitting(settings, application, outlines, report);
    this.coverage = new Coverage(application, selector);
    this.lambdas = new Lambdas(outlines, report);
  }

  /** Calls {@code progress} after each class. */
  public static void run(
      Settings settings, Application application, Report report, Runnable progress) {
    Check check = new Check(settings, application, report);
    new Criteria(settings, Collections.emptyList()).namedInJdk().forEach(check::meet);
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
    Selection selection = selector.select(className);
    selection.faults().forEach(report::problem);
    selection.mistakes().forEach(report::problem);
    coverage.note(className, selection);
    for (Selected selected : selection.methods()) {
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

  private void weave(Selected selected) {
    ClassFile file = application.find(selected.method.owner);
    Set<String> method = Collections.singleton(selected.method.id);
    try {
      if (file != null) {
        Loom.weave(file.bytes(), method);
      }
    } catch (RuntimeException e) {
      report.problem(selected.method + " cannot be woven: " + e.getMessage() + ".");
    }
  }
}
