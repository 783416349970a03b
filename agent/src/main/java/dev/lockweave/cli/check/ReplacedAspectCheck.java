package dev.lockweave.cli.check;

import dev.lockweave.adoption.AspectBehavior;
import dev.lockweave.adoption.AspectInspector;
import dev.lockweave.adoption.ReplacedAspect;
import dev.lockweave.cli.application.ApplicationClasses;
import dev.lockweave.cli.scan.ArchivedCollaborators;
import dev.lockweave.rules.MethodPattern;
import dev.lockweave.rules.Rule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Reports the aspects that the agent would not replace, because they do more than lock. */
final class ReplacedAspectCheck {
  private final ApplicationClasses application;
  private final ArchivedCollaborators collaborators;
  private final CheckReport report;
  private final Map<MethodPattern, List<AspectBehavior>> behaviors = new HashMap<>();

  ReplacedAspectCheck(ApplicationClasses application, CheckReport report) {
    this.application = application;
    this.collaborators = new ArchivedCollaborators(application);
    this.report = report;
  }

  boolean isKept(Rule rule) {
    MethodPattern advice = rule.replaces;
    if (advice == null) {
      return false;
    }
    for (AspectBehavior behavior : behaviors.computeIfAbsent(advice, this::inspect)) {
      Optional<String> reason = behavior.whyNotReplacedBy(rule);
      if (reason.isPresent()) {
        report.problem(ReplacedAspect.refusal(advice, reason.get(), rule));
        return true;
      }
    }
    return false;
  }

  private List<AspectBehavior> inspect(MethodPattern advice) {
    return application.classes().stream()
        .filter(file -> advice.matchesClass(file.name))
        .map(file -> AspectInspector.findAdvice(application.index(), file.name, advice))
        .filter(Optional::isPresent)
        .map(code -> new AspectInspector(application.index(), collaborators, code.get()).behavior())
        .collect(Collectors.toList());
  }
}
