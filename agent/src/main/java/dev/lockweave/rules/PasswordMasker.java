package dev.lockweave.rules;

import dev.lockweave.host.Log;
import java.io.UnsupportedEncodingException;
import java.net.URLDecoder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the passwords in a store's address, to keep them out of every message. */
final class PasswordMasker {
  private static final Pattern[] PATTERNS = {
    Pattern.compile("://(?:[^:@/]*:)?(.*)@"),
    Pattern.compile("(?i)(?:password\\d?|pwd)=(\\{[^}]*|[^&;)]*)"),
  };

  private PasswordMasker() {}

  static void concealIn(String url) {
    for (Pattern pattern : PATTERNS) {
      for (Matcher found = pattern.matcher(url); found.find(); ) {
        String password = found.group(1).replaceAll("^\\{", "");
        Log.conceal(password);
        Log.conceal(decoded(password));
      }
    }
  }

  private static String decoded(String password) {
    try {
      return URLDecoder.decode(password.replace("+", "%2B"), "UTF-8");
    } catch (IllegalArgumentException | UnsupportedEncodingException notEncoded) {
      return password;
    }
  }
}
