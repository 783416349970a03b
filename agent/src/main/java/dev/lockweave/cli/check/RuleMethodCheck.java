package dev.lockweave.cli.check;

import dev.lockweave.cli.application.ApplicationClasses;
import dev.lockweave.cli.application.StrippedClassLoader;
import dev.lockweave.cli.scan.JobPeriods;
import dev.lockweave.expression.Expression;
import dev.lockweave.expression.ExpressionChecker;
import dev.lockweave.expression.MethodSignature;
import dev.lockweave.instrument.match.MethodDeclaration;
import dev.lockweave.invocation.ArgumentLayout;
import dev.lockweave.invocation.BusyPolicy;
import dev.lockweave.invocation.RuleMatch;
import dev.lockweave.invocation.SubstituteResults;
import dev.lockweave.invocation.TargetMethod;
import dev.lockweave.rules.Rule;
import dev.lockweave.rules.RuleMode;
import dev.lockweave.rules.Settings;
import dev.lockweave.store.LockType;
import dev.lockweave.text.Printable;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.objectweb.asm.Type;

/** Tries one rule on one method: its expressions, its on-busy policy, and its window. */
final class RuleMethodCheck {
  private static final Pattern LITERAL = Pattern.compile("null|true|false|-?\\d[\\w.]*|'[^']*'");

  private final Settings settings;
  private final StrippedClassLoader strippedClasses;
  private final JobPeriods jobs;
  private final ReplacedAspectCheck aspects;
  private final CheckReport report;

  RuleMethodCheck(
      Settings settings,
      ApplicationClasses application,
      StrippedClassLoader strippedClasses,
      CheckReport report) {
    this.settings = settings;
    this.strippedClasses = strippedClasses;
    this.jobs = new JobPeriods(application);
    this.aspects = new ReplacedAspectCheck(application, report);
    this.report = report;
  }

  void check(MethodDeclaration declared, RuleMatch match) {
    Rule rule = match.rule;
    String messagePrefix = messagePrefix(rule, declared);
    report.match(rule, declared.toString(), rule.mode == RuleMode.OFF ? "no lock" : "not known");
    if (rule.leftToAspect != null) {
      report.warning(sentence(messagePrefix + "it is left to its aspect: " + rule.leftToAspect));
    }
    if (rule.mode == RuleMode.OFF) {
      return;
    }
    if (aspects.isKept(rule) && rule.hasExactKey()) {
      report.match(rule, declared.toString(), "left to its aspect");
      return;
    }
    try {
      inspect(declared, match);
    } catch (ReflectiveOperationException | LinkageError | RuntimeException e) {
      report.warning(messagePrefix + "it could not be checked: " + e + ".");
    }
  }

  private void inspect(MethodDeclaration declared, RuleMatch match)
      throws ReflectiveOperationException {
    Rule rule = match.rule;
    Class<?> owner = strippedClasses.loadClass(declared.owner);
    ArgumentLayout layout = match.layout;
    MethodType type = MethodType.fromMethodDescriptorString(declared.descriptor, strippedClasses);
    TargetMethod target =
        new TargetMethod(owner, declared.name, declared.descriptor, declared.isStatic());
    MethodSignature signature =
        new MethodSignature(
            receiverType(declared, layout, type),
            match.argumentNames,
            layout.count,
            !layout.hasReceiver(),
            settings.user);
    ExpressionChecker expressionChecker =
        new ExpressionChecker(
            signature,
            parameterTypes(owner, declared, type)
                .subList(layout.first, layout.first + layout.count));
    report.match(rule, declared.toString(), key(rule, expressionChecker));
    if (rule.when != null) {
      expressionChecker.condition(rule.when);
    }
    String messagePrefix = messagePrefix(rule, declared);
    target
        .whyResultIsUnsupported(rule)
        .ifPresent(why -> report.problem(sentence("Rule " + rule + ": " + why)));
    windowTooLong(rule, declared).ifPresent(why -> report.problem(sentence(messagePrefix + why)));
    Optional<String> busy =
        rule.onBusy.value == null
            ? BusyPolicy.whyItCannotApply(rule.onBusy, target)
            : misfit(rule.onBusy.value, target.valueType(), signature, expressionChecker);
    busy.ifPresent(why -> reportMismatch(messagePrefix, "its on-busy does not fit: " + why));
    expressionChecker.problems().forEach(problem -> reportMismatch(messagePrefix, problem));
    for (String warning : expressionChecker.warnings()) {
      report.warning(sentence(messagePrefix + missingClass(warning).orElse(warning)));
    }
  }

  /** The class of what expressions know as {@code this}. */
  private Class<?> receiverType(MethodDeclaration declared, ArgumentLayout layout, MethodType type)
      throws ClassNotFoundException {
    if (layout.receiver == ArgumentLayout.Receiver.FIRST_ARGUMENT
        && !type.parameterType(0).isPrimitive()) {
      return type.parameterType(0);
    }
    return strippedClasses.loadClass(declared.receiverType);
  }

  /** A method reference has no method in the class, and so no generic types. */
  private static List<java.lang.reflect.Type> parameterTypes(
      Class<?> owner, MethodDeclaration declared, MethodType type) {
    for (Method method : owner.getDeclaredMethods()) {
      if (method.getName().equals(declared.name)
          && Type.getMethodDescriptor(method).equals(declared.descriptor)) {
        return Arrays.asList(method.getGenericParameterTypes());
      }
    }
    return new ArrayList<>(type.parameterList());
  }

  private String key(Rule rule, ExpressionChecker expressionChecker) {
    String stem = settings.keyPrefix(rule);
    if (!rule.each.isEmpty()) {
      return expressionChecker.each(stem, rule.each);
    }
    return rule.digestsArguments()
        ? expressionChecker.digest(stem)
        : expressionChecker.parts(stem, rule.key);
  }

  /** A literal is tried as it is; of any other expression only the class is known. */
  private static Optional<String> misfit(
      Expression value,
      Class<?> returned,
      MethodSignature signature,
      ExpressionChecker expressionChecker) {
    Class<?> given = expressionChecker.value(value);
    if (SubstituteResults.takesAnything(returned)) {
      return Optional.empty();
    }
    if (!LITERAL.matcher(value.text).matches()) {
      return SubstituteResults.mayConvert(given, returned)
          ? Optional.empty()
          : Optional.of(
              "'" + value + "' is a " + given.getName() + ", not of type " + returned.getName());
    }
    try {
      SubstituteResults.convert(value.bind(signature).value(null, new Object[0]), returned);
      return Optional.empty();
    } catch (IllegalArgumentException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  private Optional<String> windowTooLong(Rule rule, MethodDeclaration job) {
    if (rule.type != LockType.ONCE) {
      return Optional.empty();
    }
    return jobs.of(job)
        .filter(period -> rule.window.compareTo(period) >= 0)
        .map(
            period ->
                String.format(
                    "its window of %s is not shorter than the job's period of %s, so runs would be"
                        + " missed",
                    Printable.duration(rule.window), Printable.duration(period)));
  }

  private void reportMismatch(String messagePrefix, String mismatch) {
    Optional<String> missing = missingClass(mismatch);
    if (missing.isPresent()) {
      report.warning(messagePrefix + missing.get());
    } else {
      report.problem(sentence(messagePrefix + mismatch));
    }
  }

  /** A class that is absent, or whose supertype is, only seems to lack what a rule asks of it. */
  private Optional<String> missingClass(String mismatch) {
    for (Map.Entry<String, String> incomplete : strippedClasses.incomplete().entrySet()) {
      String type = incomplete.getKey();
      String missing = incomplete.getValue();
      if (Pattern.compile("(?<![\\w.])" + Pattern.quote(type) + "(?![\\w$#])")
          .matcher(mismatch)
          .find()) {
        return Optional.of(
            String.format(
                "its use of %s could not be checked, because %s is not in the archive. Give its jar"
                    + " to check as well.",
                type, missing.equals(type) ? "that class" : "its supertype " + missing));
      }
    }
    return Optional.empty();
  }

  private static String messagePrefix(Rule rule, MethodDeclaration method) {
    return "Rule " + rule + " on " + method + ": ";
  }

  private static String sentence(String text) {
    return text.endsWith(".") || text.endsWith("?") ? text : text + ".";
  }
}
