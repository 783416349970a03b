package dev.lockweave.cli.scan;

import java.util.Arrays;
import java.util.Collections;
import java.util.Set;

/** How the usual shapes of lock annotation map to a rule: those of the adopt-*.yaml examples. */
final class AdoptionTemplates {
  private AdoptionTemplates() {}

  static Finding lock4j(Finding finding) {
    finding.note(
        "'lock4j' and 3000 are the defaults of lock4j.lock-key-prefix and acquire-timeout.");
    finding.note("Methods that keep their lock, or plug in code of their own, are left to lock4j.");
    return finding
        .set("replaces", "com.baomidou.lock.aop.LockInterceptor#invoke")
        .set(
            "exact-key",
            "lock4j:{blank(name) ? className + methodName : name}#{join('.', spelText(keys))}")
        .set("wait", "{acquireTimeout < 0 ? 3000 : acquireTimeout}ms")
        .set("lease", "{duration(expire, 'MILLISECONDS')}")
        .set(
            "on-busy",
            Collections.singletonMap("throw", "com.baomidou.lock.exception.LockFailureException"))
        .set(
            "mode",
            "{autoRelease && executor ~= 'com.baomidou.lock.executor.(Redisson)?LockExecutor'"
                + " && keyBuilderStrategy.startsWith('com.baomidou.lock.')"
                + " && failStrategy.startsWith('com.baomidou.lock.') ? 'observe' : 'off'}");
  }

  static Finding homeMade(Finding finding, Set<String> attributes) {
    if (has(attributes, "prefix", "expr", "waitTime", "leaseTime", "unit")) {
      finding
          .set(
              "exact-key",
              "REDISSON_LOCK:{blank(prefix) ? 'DEFAULT' : prefix}:{expr.startsWith('#') ?"
                  + " spel(expr) : blank(expr) ? className + '.' + methodName + ':' + user : expr}")
          .set("wait", "{duration(waitTime, unit)}")
          .set("lease", "{duration(leaseTime, unit)}");
      finding.note("A method with no expr needs the top-level field 'user'.");
    } else if (has(attributes, "key", "waitTime", "leaseTime", "message")) {
      finding
          .set(
              "exact-key",
              "prevent:{className}:{methodName}:{blank(key) ?"
                  + " eval('java.util.Arrays.hashCode(args)') : spel(key)}")
          .set("wait", "{duration(waitTime, 'SECONDS')}")
          .set("lease", "{duration(leaseTime, 'SECONDS')}");
    } else if (has(attributes, "name", "keys")) {
      finding.set("exact-key", "{name}{join('', spel(keys))}").set("wait", 0);
    }
    finding.warn(
        finding.rule.containsKey("exact-key")
            ? "The key and times are those usual for these attributes. Compare them with the"
                + " aspect's."
            : "The aspect's keys are not known, so this is one lock a method. Add an 'exact-key'.");
    return finding.set("mode", "observe");
  }

  private static boolean has(Set<String> attributes, String... names) {
    return attributes.containsAll(Arrays.asList(names));
  }
}
