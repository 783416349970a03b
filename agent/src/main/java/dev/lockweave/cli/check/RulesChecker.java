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

/** Applies the rules to each class of an application, as the agent would when the class loads. */
public final class RulesChecker {
  private final ApplicationClasses application;
  private final CheckReport report;
  private final MethodMatcher matcher;
  private final RuleMethodCheck methodCheck;
  private final UnmatchedRules unmatchedRules;

  private RulesChecker(Settings settings, ApplicationClasses application, CheckReport report) {
    StrippedClassLoader strippedClasses = new StrippedClassLoader(application);
    this.application = application;
    this.report = report;
    this.matcher =
        MethodMatcher.of(
            settings,
            name -> {
              ClassFile file = application.find(name);
              return file == null ? null : file.bytes();
            });
    this.methodCheck = new RuleMethodCheck(settings, application, strippedClasses, report);
    this.unmatchedRules = new UnmatchedRules(application, matcher);
  }

  /** Calls {@code progress} after each class. */
  public static void run(
      Settings settings, ApplicationClasses application, CheckReport report, Runnable progress) {
    RulesChecker check = new RulesChecker(settings, application, report);
    new MatchCriteria(settings, Collections.emptyList()).namedInJdk().forEach(check::checkClass);
    for (ClassFile file : application.classes()) {
      if (check.matcher.catalog().header(file.name) != null) {
        check.checkClass(file.name);
      } else if (!file.inLibrary) {
        report.warning(file.name + " in " + file.origin + " is not a valid class file.");
      }
      progress.run();
    }
    check.unmatchedRules.report(settings, report);
  }

  private void checkClass(String className) {
    ClassMatch classMatch = matcher.match(className);
    classMatch.weavingErrors().forEach(report::problem);
    classMatch.ruleErrors().forEach(report::problem);
    unmatchedRules.record(className, classMatch);
    for (MatchedMethod selected : classMatch.methods()) {
      if (!selected.method.isAbstract() && classMatch.weavingErrors().isEmpty()) {
        selected.matches().forEach(match -> methodCheck.check(selected.method, match));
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
