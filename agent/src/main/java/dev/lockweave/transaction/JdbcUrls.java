package dev.lockweave.transaction;

import java.sql.Connection;
import java.sql.SQLException;

/** Names a connection's database in logs and in the lock store, where no password may appear. */
final class JdbcUrls {
  private JdbcUrls() {}

  static String withoutCredentials(Connection connection) {
    try {
      return withoutCredentials(connection.getMetaData().getURL());
    } catch (SQLException | RuntimeException unknown) {
      return connection.getClass().getName();
    }
  }

  /** Drops whatever stands before an at sign, and then all properties, in any driver's syntax. */
  static String withoutCredentials(String url) {
    int at = url.lastIndexOf('@');
    int properties = url.split("[?;(=]", 2)[0].length();
    if (at < 0) {
      return url.substring(0, properties);
    }
    String scheme = url.replaceFirst("(?s)^(jdbc:\\w+:)?.*", "$1");
    // An at sign among the properties may be part of a password, or may end one.
    return properties < at ? scheme : scheme + url.substring(at, properties);
  }
}
