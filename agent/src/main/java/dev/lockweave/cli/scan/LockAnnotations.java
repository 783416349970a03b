package dev.lockweave.cli.scan;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;

/** The lock annotations that an application already has. */
final class LockAnnotations {
  private static final Pattern KNOWN =
      Pattern.compile(
          "L(?!dev/lockweave/).*[/$](Lock4j|RLock|Klock|(Redis|Redisson|Distributed?|Cluster)Lock"
              + "|PreventRepeat|(No)?RepeatSubmit);");

  private LockAnnotations() {}

  static boolean isKnown(String descriptor) {
    return KNOWN.matcher(descriptor).matches();
  }

  static List<Finding> in(Method method) {
    List<Finding> findings = new ArrayList<>();
    for (AnnotationNode annotation : Schedule.annotations(method.node)) {
      if (isKnown(annotation.desc)) {
        Finding finding = new Finding(method, "It carries " + Schedule.shown(annotation) + ".");
        finding.notes.add(
            "To share the old aspect's keys, adopt "
                + Type.getType(annotation.desc).getClassName()
                + ".");
        findings.add(finding);
      }
    }
    return findings;
  }
}
