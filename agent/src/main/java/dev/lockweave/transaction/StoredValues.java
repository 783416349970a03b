package dev.lockweave.transaction;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.Calendar;
import java.util.Date;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Compares an entity's value with its column's. */
final class StoredValues {
  private StoredValues() {}

  /** Values of the application's own classes may have no equals, and are taken to be the same. */
  static boolean differ(@Nullable Object loaded, @Nullable Object stored) {
    boolean comparable =
        loaded == null
            || stored == null
            || loaded instanceof Enum
            || loaded instanceof byte[]
            || loaded.getClass().getName().startsWith("java.");
    return comparable && !Objects.deepEquals(loaded, stored) && !differByRounding(loaded, stored);
  }

  /** A column may be less precise than the value that the session itself once wrote to it. */
  @SuppressWarnings("JavaUtilDate") // It is the application's type.
  static boolean differByRounding(@Nullable Object written, @Nullable Object stored) {
    if (written instanceof BigDecimal && stored instanceof BigDecimal) {
      BigDecimal column = (BigDecimal) stored;
      return ((BigDecimal) written).setScale(column.scale(), RoundingMode.HALF_UP).compareTo(column)
          == 0;
    }
    if (written instanceof Date && stored instanceof Date) {
      return Math.abs(((Date) written).getTime() - ((Date) stored).getTime()) < 1000;
    }
    if (written instanceof Calendar && stored instanceof Calendar) {
      return differByRounding(((Calendar) written).getTime(), ((Calendar) stored).getTime());
    }
    return written instanceof Temporal
        && stored instanceof Temporal
        && ((Temporal) written).isSupported(ChronoUnit.SECONDS)
        && ChronoUnit.SECONDS.between((Temporal) written, (Temporal) stored) == 0;
  }
}
