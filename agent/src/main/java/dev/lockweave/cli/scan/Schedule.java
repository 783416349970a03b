package dev.lockweave.cli.scan;

import dev.lockweave.bytecode.MethodCode;
import dev.lockweave.text.Printable;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** When a job runs, as far as the application shows. */
final class Schedule {
  static final Schedule UNKNOWN = new Schedule(null, false, null);
  static final Schedule SEVERAL =
      unsuitable("It has several schedules, whose runs would skip each other.");
  static final Schedule NOT_REPEATED =
      unsuitable("It does not repeat, but runs when its own node has started.");

  /** The least time between two runs. */
  final Optional<Duration> period;

  /** Whether the period came from a placeholder, which the environment can override. */
  private final boolean isConfigurable;

  /** Why no rule suits this schedule, or null. */
  private final @Nullable String objection;

  private Schedule(@Nullable Duration period, boolean isConfigurable, @Nullable String objection) {
    this.period = Optional.ofNullable(period);
    this.isConfigurable = isConfigurable;
    this.objection = objection;
  }

  static Schedule every(Optional<Duration> period) {
    return new Schedule(period.orElse(null), false, null);
  }

  static Schedule unsuitable(String objection) {
    return new Schedule(null, false, objection);
  }

  static Schedule scheduledManyTimesBy(MethodCode method) {
    return unsuitable(
        method + " may schedule it many times, and those tasks would skip each other.");
  }

  /** The shortest period that a setting has in any profile: a window under it misses no run. */
  static Schedule ofSetting(
      String text, ApplicationProperties properties, Function<String, Optional<Duration>> parser) {
    Collection<String> values = properties.resolve(text);
    // A dash switches a cron job off.
    if (values.remove("-") && values.isEmpty()) {
      return unsuitable("It is switched off.");
    }
    Duration shortest = null;
    for (String value : values) {
      Duration period = parser.apply(value).orElse(null);
      if (period == null) {
        return UNKNOWN;
      }
      shortest = shortest == null || period.compareTo(shortest) < 0 ? period : shortest;
    }
    return new Schedule(shortest, text.contains("${"), null);
  }

  /** The product with a plain number, which is held as that many milliseconds. */
  Schedule times(Schedule factor) {
    Optional<Duration> product =
        period
            .flatMap(own -> factor.period.map(other -> (double) own.toMillis() * other.toMillis()))
            .map(millis -> Duration.ofMillis(millis.longValue()));
    return new Schedule(product.orElse(null), isConfigurable || factor.isConfigurable, null);
  }

  /** Makes the job's rule fit this schedule, or takes the rule away. */
  void applyTo(Finding job) {
    Optional<Duration> usable = period.filter(time -> time.toMillis() >= 10);
    if (objection != null) {
      job.noRule(objection);
    } else if (usable.isPresent()) {
      job.set("type", "once")
          .set("window", window(usable.get()))
          .note("The window is just under the period, " + Printable.duration(usable.get()) + ".");
      if (isConfigurable) {
        job.note(
            "That is the shortest in the application's properties. A deployment may set another.");
      }
    } else {
      job.set("wait", 0)
          .set("on-busy", "skip")
          .note(
              "Its period does not show, so this rule only stops overlap. For one run a period, add"
                  + " 'type: once' and a 'window' just under the period.");
    }
  }

  /** Nine tenths, rounded down to a unit of which there are at least nine. */
  private static String window(Duration period) {
    Duration window = period.dividedBy(10).multipliedBy(9);
    if (window.toHours() >= 9) {
      return window.toHours() + "h";
    } else if (window.toMinutes() >= 9) {
      return window.toMinutes() + "m";
    }
    return window.toMillis() >= 9000 ? window.toMillis() / 1000 + "s" : window.toMillis() + "ms";
  }

  /** Reads a number of units, {@code 5s} or {@code PT5S}. */
  static Optional<Duration> duration(String text, TimeUnit unit) {
    if (text.matches("[1-9]\\d{0,14}")) {
      return Optional.of(Duration.ofMillis(unit.toMillis(Long.parseLong(text))));
    } else if (text.matches("\\d+ms")) {
      return duration(text.replace("ms", ""), TimeUnit.MILLISECONDS);
    }
    try {
      return Optional.of(
          Duration.parse(text.replaceAll("^\\d+[smh]$", "PT$0").replaceAll("^\\d+d$", "P$0")));
    } catch (DateTimeParseException unknownForm) {
      return Optional.empty();
    }
  }
}
