package dev.lockweave.cli.check;

import dev.lockweave.call.BusyAnswer;
import dev.lockweave.call.Match;
import dev.lockweave.call.Results;
import dev.lockweave.call.Target;
import dev.lockweave.cli.application.Application;
import dev.lockweave.cli.application.Outlines;
import dev.lockweave.cli.scan.Jobs;
import dev.lockweave.key.Expression;
import dev.lockweave.key.Inspection;
import dev.lockweave.key.Signature;
import dev.lockweave.rules.Mode;
import dev.lockweave.rules.Rule;
import dev.lockweave.rules.Settings;
import dev.lockweave.select.Declaration;
import dev.lockweave.store.LockType;
import dev.lockweave.text.Printable;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.objectweb.asm.Type;

/** Tries one rule on one method: its expressions, its answer when busy, and its window. */
final class Fitting {
  private static final Pattern LITERAL = Pattern.compile("null|true|false|-?\\d[\\w.]*|'[^']*'");

  private final Settings settings;
  private final Outlines outlines;
  private final Jobs jobs;
  private final Report report;

  Fitting(Settings settings, Application application, Outlines outlines, Report report) {
    this.settings = settings;
    this.outlines = outlines;
    this.jobs =
        new Jobs(
            application,
            application.classes().stream()
                .filter(file -> !file.inLibrary)
                .collect(Collectors.toList()));
    this.report = report;
  }

  void check(Declaration declared, Match match) {
    Rule rule = match.rule;
    String about = about(rule, declared);
    report.match(rule, declared.toString(), rule.mode == Mode.OFF ? "no lock" : "not known");
    if (rule.mode == Mode.OFF) {
      return;
    }
    try {
      inspect(declared, match);
    } catch (ReflectiveOperationException | LinkageError | RuntimeException e) {
      report.warning(about + "it could not be checked: " + e + ".");
    }
  }

  private void inspect(Declaration declared, Match match) throws ReflectiveOperationException {
    Rule rule = match.rule;
    Class<?> owner = outlines.loadClass(declared.owner);
    Method method = reflect(owner, declared);
    Target target = new Target(owner, declared.name, declared.descriptor, declared.isStatic());
    Signature signature =
        new Signature(
            owner, match.argumentNames, method.getParameterCount(), target.isStatic, settings.user);
    Inspection inspection =
        new Inspection(signature, Arrays.asList(method.getGenericParameterTypes()));
    report.match(rule, declared.toString(), key(rule, inspection));
    if (rule.when != null) {
      inspection.condition(rule.when);
    }
    String about = about(rule, declared);
    target.misfit(rule).ifPresent(why -> report.problem(sentence("Rule " + rule + ": " + why)));
    lateWindow(rule, declared).ifPresent(why -> report.problem(sentence(about + why)));
    Optional<String> busy =
        rule.onBusy.value == null
            ? BusyAnswer.misfit(rule.onBusy, target)
            : misfit(rule.onBusy.value, method.getReturnType(), signature, inspection);
    busy.ifPresent(why -> judge(about, "its on-busy does not fit: " + why));
    inspection.problems().forEach(problem -> judge(about, problem));
    inspection.doubts().forEach(doubt -> report.warning(sentence(about + doubt)));
  }

  private static Method reflect(Class<?> owner, Declaration declared) throws NoSuchMethodException {
    for (Method method : owner.getDeclaredMethods()) {
      if (method.getName().equals(declared.name)
          && Type.getMethodDescriptor(method).equals(declared.descriptor)) {
        return method;
      }
    }
    throw new NoSuchMethodException(declared.id);
  }

  private String key(Rule rule, Inspection inspection) {
    String stem = settings.stem(rule);
    if (!rule.each.isEmpty()) {
      return inspection.each(stem, rule.each);
    }
    return rule.digestsArguments() ? inspection.digest(stem) : inspection.parts(stem, rule.key);
  }

  /** A literal is tried as it is; of any other expression only the class is known. */
  private static Optional<String> misfit(
      Expression value, Class<?> returned, Signature signature, Inspection inspection) {
    Class<?> given = inspection.value(value);
    if (Results.takesAnything(returned)) {
      return Optional.empty();
    }
    if (!LITERAL.matcher(value.text).matches()) {
      return Results.mayFit(given, returned)
          ? Optional.empty()
          : Optional.of(
              "'" + value + "' is a " + given.getName() + ", not of type " + returned.getName());
    }
    try {
      Results.fit(value.bind(signature).value(null, new Object[0]), returned);
      return Optional.empty();
    } catch (IllegalArgumentException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  private Optional<String> lateWindow(Rule rule, Declaration job) {
    if (rule.type != LockType.ONCE) {
      return Optional.empty();
    }
    return jobs.period(job.owner, job.name, job.descriptor)
        .filter(period -> rule.window.compareTo(period) >= 0)
        .map(
            period ->
                String.format(
                    "its window of %s is not shorter than the job's period of %s, so runs would be"
                        + " missed",
                    Printable.duration(rule.window), Printable.duration(period)));
  }

  /** What a class seems to lack may be in a superclass that was not given. */
  private void judge(String about, String misfit) {
    for (Map.Entry<String, String> lacking : outlines.incomplete().entrySet()) {
      if (Pattern.compile(Pattern.quote(lacking.getKey()) + "(?![\\w$#])").matcher(misfit).find()) {
        report.warning(
            sentence(about + misfit)
                + " To be sure, give the jar of "
                + lacking.getValue()
                + " too.");
        return;
      }
    }
    report.problem(sentence(about + misfit));
  }

  private static String about(Rule rule, Declaration method) {
    return "Rule " + rule + " on " + method + ": ";
  }

  private static String sentence(String text) {
    return text.endsWith(".") || text.endsWith("?") ? text : text + ".";
  }
}
