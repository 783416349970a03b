package dev.lockweave.key;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a script from consuming an argument. MVEL does not say what it is about to call, so the
 * script's text is judged instead, before it gets the value: it may name something that can be read
 * only once just to test it for null, or to read a member that leaves it unread.
 */
public final class ScriptArguments {
  /** A name, with what ends it in {@code a.name()}, {@code a['name']} or {@code a.get('name')}. */
  private static final Pattern WORD =
      Pattern.compile("([\\p{L}_$][\\p{L}\\p{N}_$]*)(\\(\\)|['\"][\\])])?");

  private static final Pattern MEMBER = Pattern.compile("\\s*\\.\\??\\s*(\\w+)");
  private static final Pattern NULL_TEST = Pattern.compile("\\s*[!=]=\\s*(null|nil)\\b");
  private static final Pattern INDEX = Pattern.compile("\\s*\\[\\s*(\\d{1,3})\\s*]");
  private static final Pattern LENGTH = Pattern.compile("\\s*\\.\\s*(length|size)\\b");

  private final String script;

  /** By {@link #propertyName}, the positions just after each mention of a word. */
  private final Map<String, Set<Integer>> usesByName = new HashMap<>();

  public ScriptArguments(String script) {
    this.script = script;
    for (Matcher word = WORD.matcher(script); word.find(); ) {
      usesByName
          .computeIfAbsent(propertyName(word.group(1)), name -> new HashSet<>())
          .add(word.end());
    }
  }

  /** Throws if the script could consume the argument of this name, or something in it. */
  public void check(String name, @Nullable Object argument) {
    checkReachable(name, argument, uses(name));
  }

  /** As {@link #check}, for the array {@code args}. */
  public void checkAll(@Nullable Object[] arguments) {
    for (int i = 0; i < arguments.length; i++) {
      Set<Integer> uses = new HashSet<>();
      for (int end : uses("args")) {
        Matcher index = after(end, INDEX);
        if (index.lookingAt()) {
          if (Integer.parseInt(index.group(1)) == i) {
            uses.add(index.end());
          }
        } else if (!after(end, LENGTH).lookingAt()) {
          uses.addAll(unknownUse());
        }
      }
      checkReachable("args[" + i + "]", arguments[i], uses);
    }
  }

  private void checkReachable(String source, @Nullable Object argument, Set<Integer> uses) {
    if (argument == null || uses.isEmpty()) {
      return;
    }
    checkUses(argument, uses, source);
    HeldValues.forEach(
        argument,
        name -> !uses(name).isEmpty(),
        (name, held) -> checkUses(held, name == null ? unknownUse() : uses(name), source));
    boolean opensBody = !uses("inputStream").isEmpty() || !uses("reader").isEmpty();
    if (opensBody && Sequences.isServletRequest(argument)) {
      throw Sequences.consumed(argument, source);
    }
  }

  private void checkUses(Object value, Set<Integer> uses, String source) {
    if (!Sequences.isSingleUse(value)) {
      return;
    }
    for (int end : uses) {
      Matcher member = after(end, MEMBER);
      // MVEL calls a method of the member's name even without parentheses.
      if (member.lookingAt()
          ? Sequences.isConsumedBy(value, member.group(1))
          : !after(end, NULL_TEST).lookingAt()) {
        throw Sequences.consumed(value, source);
      }
    }
  }

  /** For a value that the script has no name for. Nothing harmless follows the script's end. */
  private Set<Integer> unknownUse() {
    return Collections.singleton(script.length());
  }

  private Set<Integer> uses(String name) {
    return usesByName.getOrDefault(propertyName(name), Collections.emptySet());
  }

  private Matcher after(int position, Pattern pattern) {
    return pattern.matcher(script).region(position, script.length());
  }

  /** One spelling for a field, its property and its getter. */
  private static String propertyName(String word) {
    boolean isGetter =
        word.length() > 3 && word.startsWith("get") && Character.isUpperCase(word.charAt(3));
    return (isGetter ? word.substring(3) : word).toLowerCase(Locale.ROOT);
  }
}
