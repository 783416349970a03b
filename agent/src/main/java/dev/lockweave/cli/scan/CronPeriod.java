package dev.lockweave.cli.scan;

import java.time.Duration;
import java.time.LocalDate;
import java.util.BitSet;
import java.util.Locale;
import java.util.Optional;

/** How close together the runs of six-field cron expressions, such as Spring's, can be. */
final class CronPeriod {
  private static final String MONTHS = "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC";
  private static final String DAYS = "MON TUE WED THU FRI SAT SUN";
  private static final int SECONDS_PER_DAY = 86_400;

  /** After 28 years, dates fall on the same days of the week again. */
  private static final int CALENDAR_CYCLE_DAYS = 28 * 366;

  private CronPeriod() {}

  /**
   * The least time between two runs on any of these schedules. With several it is a lower bound,
   * and zero if they may coincide. It is empty for a form, such as {@code L}, that is not known.
   */
  static Optional<Duration> shortestGap(String... expressions) {
    BitSet times = new BitSet();
    BitSet days = new BitSet();
    boolean coincide = false;
    for (String expression : expressions) {
      String[] fields = expand(expression.trim().toUpperCase(Locale.ROOT)).split("\\s+", -1);
      if (fields.length != 6) {
        return Optional.empty();
      }
      try {
        BitSet ownTimes =
            times(
                values(fields[0], 0, 59, ""),
                values(fields[1], 0, 59, ""),
                values(fields[2], 0, 23, ""));
        BitSet ownDays =
            days(
                values(fields[3], 1, 31, ""),
                values(fields[4], 1, 12, MONTHS),
                values(fields[5], 0, 7, DAYS));
        coincide |= times.intersects(ownTimes) && days.intersects(ownDays);
        times.or(ownTimes);
        days.or(ownDays);
      } catch (IllegalArgumentException unknownForm) {
        return Optional.empty();
      }
    }
    if (days.cardinality() < 2) {
      return Optional.empty();
    }
    long overnight =
        shortestGap(days) * SECONDS_PER_DAY + times.nextSetBit(0) - (times.length() - 1);
    return Optional.of(Duration.ofSeconds(coincide ? 0 : Math.min(shortestGap(times), overnight)));
  }

  private static String expand(String expression) {
    return expression
        .replace("@HOURLY", "0 0 * * * *")
        .replaceAll("@DAILY|@MIDNIGHT", "0 0 0 * * *")
        .replace("@WEEKLY", "0 0 0 * * 0")
        .replace("@MONTHLY", "0 0 0 1 * *")
        .replaceAll("@YEARLY|@ANNUALLY", "0 0 0 1 1 *");
  }

  private static BitSet values(String field, int min, int max, String names) {
    BitSet values = new BitSet();
    for (String item : field.split(",", -1)) {
      String[] stepped = item.split("/", 2);
      String[] ends = stepped[0].replaceAll("^[*?]$", min + "-" + max).split("-", 2);
      int from = number(ends[0], names);
      int to = ends.length > 1 ? number(ends[1], names) : stepped.length > 1 ? max : from;
      int step = stepped.length > 1 ? Integer.parseInt(stepped[1]) : 1;
      if (from < min || to > max || from > to || step < 1 || step > max + 1) {
        throw new IllegalArgumentException(item);
      }
      for (int value = from; value <= to; value += step) {
        values.set(value);
      }
    }
    return values;
  }

  private static int number(String text, String names) {
    return text.matches("[A-Z]{3}") && names.contains(text)
        ? names.indexOf(text) / 4 + 1
        : Integer.parseInt(text);
  }

  private static BitSet times(BitSet seconds, BitSet minutes, BitSet hours) {
    BitSet times = new BitSet();
    for (int time = 0; time < SECONDS_PER_DAY; time++) {
      times.set(
          time, seconds.get(time % 60) && minutes.get(time / 60 % 60) && hours.get(time / 3600));
    }
    return times;
  }

  private static BitSet days(BitSet dates, BitSet months, BitSet weekdays) {
    BitSet days = new BitSet();
    for (int day = 0; day < CALENDAR_CYCLE_DAYS; day++) {
      LocalDate date = LocalDate.ofEpochDay(day);
      int weekday = date.getDayOfWeek().getValue();
      days.set(
          day,
          dates.get(date.getDayOfMonth())
              && months.get(date.getMonthValue())
              && (weekdays.get(weekday) || weekdays.get(weekday % 7)));
    }
    return days;
  }

  private static long shortestGap(BitSet moments) {
    long shortest = Integer.MAX_VALUE;
    for (int at = moments.nextSetBit(0), next;
        (next = moments.nextSetBit(at + 1)) >= 0;
        at = next) {
      shortest = Math.min(shortest, next - at);
    }
    return shortest;
  }
}
