package dev.lockweave.cli.scan;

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

  /** The least time between two runs. */
  final Optional<Duration> period;

  /** Whether the period came from a placeholder, which the environment can override. */
  final boolean isConfigurable;

  /** Why no rule suits this schedule, or null. */
  final @Nullable String objection;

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
