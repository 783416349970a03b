package dev.lockweave.cli.scan;

import dev.lockweave.bytecode.ClassIndex;
import dev.lockweave.bytecode.MethodCode;
import dev.lockweave.cli.application.ApplicationClasses;
import dev.lockweave.cli.scan.SpringXml.BeanProperty;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.objectweb.asm.Opcodes;
import org.w3c.dom.Element;

/** Finds the methods that Spring's XML schedules: as tasks, through Quartz, or on a timer. */
final class XmlSchedules {
  private static final String SCHEDULING = "org\\.springframework\\.scheduling\\.";
  private static final Pattern QUARTZ_TRIGGER =
      Pattern.compile(SCHEDULING + "quartz\\.(Cron|Simple)Trigger(Factory)?Bean");
  private static final Pattern REPEATING_TASK =
      Pattern.compile(SCHEDULING + "\\w+\\.Scheduled(Timer|Executor)Task");
  private static final Pattern METHOD_INVOKER =
      Pattern.compile(SCHEDULING + "\\w+\\.MethodInvoking\\w+");
  private static final Pattern PROXY_FACTORY =
      Pattern.compile("org\\.springframework\\..*\\.(Transaction)?ProxyFactoryBean");

  /** One method that one element schedules. */
  static final class XmlJob {
    /** The element or the class that schedules it, such as {@code task:scheduled}. */
    final String kind;

    /** With slashes; or the bean's name, if its class is not known. */
    final String className;

    final String methodName;

    /** Empty if the application does not have the class, or the method is not the only one. */
    final Optional<MethodCode> code;

    final Schedule schedule;

    XmlJob(
        String kind,
        String className,
        String methodName,
        Optional<MethodCode> code,
        Schedule schedule) {
      this.kind = kind;
      this.className = className;
      this.methodName = methodName;
      this.code = code;
      this.schedule = schedule;
    }
  }

  private final ClassIndex index;
  private final ApplicationProperties properties;
  private final SpringXml xml;
  private final AnnotatedBeans annotatedBeans;
  private final List<XmlJob> jobs = new ArrayList<>();

  XmlSchedules(ApplicationClasses application, SpringXml xml, ApplicationProperties properties) {
    this.index = application.index();
    this.properties = properties;
    this.xml = xml;
    this.annotatedBeans = new AnnotatedBeans(application);
    for (Element element : xml.elements()) {
      if (SpringXml.is(element, "scheduled")) {
        String target = classOf(xml.named(element.getAttribute("ref"), element));
        add("task:scheduled", target, element.getAttribute("method"), false, taskSchedule(element));
      } else if (SpringXml.is(element, "bean")
          && !element.getAttribute("abstract").equals("true")) {
        readBean(element, xml.className(element));
      }
    }
  }

  List<XmlJob> jobs() {
    return jobs;
  }

  /** A Quartz job that is a class of its own is found in the code, and needs no period. */
  private void readBean(Element bean, String className) {
    String kind = className.substring(className.lastIndexOf('.') + 1);
    if (QUARTZ_TRIGGER.matcher(className).matches()) {
      xml.property(bean, "jobDetail")
          .flatMap(this::methodInvoker)
          .ifPresent(invoker -> addInvoked("Quartz " + kind, invoker, beanSchedule(bean)));
    } else if (REPEATING_TASK.matcher(className).matches()) {
      BeanProperty task =
          xml.property(bean, kind.contains("Timer") ? "timerTask" : "runnable").orElse(null);
      if (task != null && methodInvoker(task).isPresent()) {
        addInvoked(kind, methodInvoker(task).get(), beanSchedule(bean));
      } else if (task != null) {
        add(kind, classOf(task), "run", false, beanSchedule(bean));
      }
    }
  }

  private Optional<Element> methodInvoker(BeanProperty job) {
    return job.bean.filter(bean -> METHOD_INVOKER.matcher(xml.className(bean)).matches());
  }

  private void addInvoked(String kind, Element invoker, Schedule schedule) {
    String method = xml.text(invoker, "targetMethod");
    String staticMethod = xml.text(invoker, "staticMethod");
    String target =
        xml.property(invoker, "targetObject")
            .map(Optional::of)
            .orElseGet(() -> xml.property(invoker, "targetBeanName"))
            .map(this::classOf)
            .orElseGet(() -> internalName(xml.text(invoker, "targetClass")));
    if (staticMethod.contains(".")) {
      target = internalName(staticMethod.substring(0, staticMethod.lastIndexOf('.')));
      method = staticMethod.substring(staticMethod.lastIndexOf('.') + 1);
    }
    add(kind, target, method, xml.property(invoker, "arguments").isPresent(), schedule);
  }

  private void add(
      String kind, String className, String method, boolean hasArguments, Schedule schedule) {
    List<String> overloads =
        index.hierarchy(className).stream()
            .flatMap(type -> type.methods.stream())
            .filter(one -> one.name.equals(method) && (one.access & Opcodes.ACC_BRIDGE) == 0)
            .map(one -> one.desc)
            .filter(descriptor -> descriptor.startsWith("()") != hasArguments)
            .distinct()
            .collect(Collectors.toList());
    Optional<MethodCode> code =
        overloads.size() == 1
            ? index.method(className, method, overloads.get(0))
            : Optional.empty();
    Schedule checked = otherUse(className, method).map(Schedule::unsuitable).orElse(schedule);
    jobs.add(new XmlJob(kind, className, method, code, checked));
  }

  /** Why a rule would skip a call that the XML makes for another purpose, if it would. */
  private Optional<String> otherUse(String className, String method) {
    for (Element element : xml.elements()) {
      for (String callback : Arrays.asList("init-method", "destroy-method")) {
        if (element.getAttribute("default-" + callback).equals(method)
            || (SpringXml.is(element, "bean")
                && xml.attribute(element, callback).equals(method)
                && internalName(xml.className(element)).equals(className))) {
          return Optional.of("It is its bean's " + callback + " too, which every node must run.");
        }
      }
      if (!SpringXml.is(element, "scheduled")
          && element.getAttribute("method").equals(method)
          && classOf(xml.named(element.getAttribute("ref"), element)).equals(className)) {
        return Optional.of("<" + element.getTagName() + "> calls it too, and would be skipped.");
      }
    }
    return Optional.empty();
  }

  private String classOf(BeanProperty reference) {
    BeanProperty target =
        reference
            .bean
            .filter(bean -> PROXY_FACTORY.matcher(xml.className(bean)).matches())
            .flatMap(proxy -> xml.property(proxy, "target"))
            .orElse(reference);
    return target
        .bean
        .map(xml::className)
        .filter(name -> !name.isEmpty())
        .map(this::internalName)
        .orElseGet(() -> annotatedBeans.classOf(target.text).orElse(target.text));
  }

  /** Spring also takes {@code Outer.Inner} for a nested class. */
  private String internalName(String className) {
    String plain = className.replace('.', '/');
    String nested = plain.replaceFirst("/([^/]*)$", "\\$$1");
    return !index.declaration(plain).isPresent() && index.declaration(nested).isPresent()
        ? nested
        : plain;
  }

  private Schedule taskSchedule(Element task) {
    String period = task.getAttribute("fixed-rate") + task.getAttribute("fixed-delay");
    if (task.hasAttribute("cron")) {
      return period.isEmpty()
          ? Schedule.ofSetting(task.getAttribute("cron"), properties, CronPeriod::shortestGap)
          : Schedule.SEVERAL;
    } else if (!period.isEmpty()) {
      return task.hasAttribute("fixed-rate") && task.hasAttribute("fixed-delay")
          ? Schedule.SEVERAL
          : every(period, TimeUnit.MILLISECONDS);
    }
    return task.hasAttribute("trigger") ? Schedule.UNKNOWN : Schedule.NOT_REPEATED;
  }

  private Schedule beanSchedule(Element bean) {
    String cron = xml.text(bean, "cronExpression");
    String period = xml.text(bean, "repeatInterval") + xml.text(bean, "period");
    String unit = xml.text(bean, "timeUnit");
    if (!xml.isUsed(bean)) {
      return Schedule.unsuitable("No scheduler is given its trigger.");
    } else if (!cron.isEmpty()) {
      // Quartz allows a year as a seventh field, and numbers the days from Sunday. Neither can
      // make a gap shorter.
      return Schedule.ofSetting(
          cron,
          properties,
          text -> CronPeriod.shortestGap(text.replaceFirst("^((\\S+\\s+){5}\\S+)\\s+\\S+$", "$1")));
    } else if (!xml.text(bean, "repeatCount").matches("|-1")) {
      return Schedule.unsuitable("It runs a set number of times, once its own node has started.");
    } else if (period.matches("0?")) {
      return Schedule.NOT_REPEATED;
    }
    return Arrays.stream(TimeUnit.values())
        .filter(known -> known.name().equals(unit.isEmpty() ? "MILLISECONDS" : unit))
        .findFirst()
        .map(known -> every(period, known))
        .orElse(Schedule.UNKNOWN);
  }

  private Schedule every(String amount, TimeUnit unit) {
    return Schedule.ofSetting(amount, properties, text -> Schedule.duration(text, unit));
  }
}
