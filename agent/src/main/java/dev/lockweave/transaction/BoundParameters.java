package dev.lockweave.transaction;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lockweave.host.ReflectiveCalls;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds out what a library would send to the database, by giving it a statement that listens. */
final class BoundParameters {
  private BoundParameters() {}

  /** Returns null if {@code binder} fails, as it does when it needs the driver's own statement. */
  static @Nullable List<Object> record(Consumer<Object> binder) {
    List<Object> values = new ArrayList<>();
    ReflectiveCalls.Callback listener =
        (method, args) -> {
          if (!method.startsWith("set") || args.length < 2) {
            throw new UnsupportedOperationException(method);
          }
          values.add(method.equals("setNull") || args[1] == null ? "" : contentsOf(args[1]));
          return null;
        };
    try {
      binder.accept(ReflectiveCalls.implement(listener, PreparedStatement.class));
    } catch (RuntimeException cannotBind) {
      return null;
    }
    return values.isEmpty() ? null : values;
  }

  private static Object contentsOf(Object value) {
    try {
      if (value instanceof Blob) {
        return contentsOf(((Blob) value).getBinaryStream());
      }
      if (value instanceof Clob) {
        return contentsOf(((Clob) value).getCharacterStream());
      }
      if (value instanceof InputStream) {
        return contentsOf(new InputStreamReader((InputStream) value, ISO_8859_1));
      }
      if (value instanceof Reader) {
        StringBuilder text = new StringBuilder();
        char[] buffer = new char[4096];
        for (int n; (n = ((Reader) value).read(buffer)) >= 0; ) {
          text.append(buffer, 0, n);
        }
        return text.toString();
      }
      return value;
    } catch (SQLException | IOException unreadable) {
      throw new IllegalStateException(unreadable);
    }
  }
}
