package com.acme.transactions;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;
import static org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder.request;

import java.util.List;
import java.util.Scanner;
import java.util.stream.Stream;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/**
 * Lets the JVM that forked this one drive JUnit's launcher here, one test at a time. That JVM can
 * then report each test on its own, and attach or detach the agent between two tests.
 *
 * <p>It prints the tests of the classes that its arguments name. Then, for each {@code
 * class#method} on standard input, it runs that test and prints the result.
 */
public final class ForkedJUnit {
  public static final String TESTS = "tests: ";
  public static final String RESULT = "result: ";
  public static final String PASSED = RESULT + "passed";

  private ForkedJUnit() {}

  public static void main(String[] classNames) {
    Launcher launcher = LauncherFactory.create();
    System.out.println(TESTS + discover(launcher, classNames));
    for (Scanner input = new Scanner(System.in, "UTF-8"); input.hasNextLine(); ) {
      System.out.println(run(launcher, input.nextLine()));
    }
  }

  private static String discover(Launcher launcher, String[] classNames) {
    List<DiscoverySelector> classes =
        Stream.of(classNames).map(name -> selectClass(name)).collect(toList());
    TestPlan plan = launcher.discover(request().selectors(classes).build());
    return plan.getRoots().stream()
        .flatMap(engine -> plan.getDescendants(engine).stream())
        .filter(TestIdentifier::isTest)
        .map(test -> (MethodSource) test.getSource().get())
        .map(method -> method.getClassName() + '#' + method.getMethodName())
        .sorted()
        .collect(joining(" "));
  }

  private static String run(Launcher launcher, String test) {
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    launcher.execute(request().selectors(selectMethod(test)).build(), listener);
    TestExecutionSummary summary = listener.getSummary();
    if (summary.getFailures().isEmpty()) {
      return summary.getTestsSucceededCount() == 1 ? PASSED : RESULT + "not run";
    }
    Throwable failure = summary.getFailures().get(0).getException();
    failure.printStackTrace();
    return RESULT + failure.toString().replace('\n', ' ');
  }
}
