package dev.lockweave.discovery.sql;

import dev.lockweave.host.DaemonThreads;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.StringProvider;
import org.jspecify.annotations.Nullable;

/** Parses templates with JSqlParser, and remembers the latest. It is for one thread at a time. */
public final class SqlParser implements AutoCloseable {
  /** Each database spells these in its own way, and JSqlParser 4.9 knows only some spellings. */
  static final Pattern ROW_LOCK =
      Pattern.compile(
          "(?i) (for (no key )?update( of [\\w.,\" ]+?)?( nowait| wait \\?| skip locked)?"
              + "( with r[rs])?|for share|lock in share mode)(?= ?($|[);]|limit))"
              + "| with ?\\([\\w, ]*(updlock|xlock|holdlock)[\\w, ]*\\)");

  static final Pattern ADVISORY_LOCK =
      Pattern.compile("(?i)\\b(pg_(try_)?advisory_(xact_)?lock|get_lock|sp_getapplock)\\b|^lock ");
  static final Pattern SERIALIZABLE = Pattern.compile("(?i)^(set|begin|start) .*\\bserializable");

  /** Statements that are never one half of a race. */
  private static final Pattern IRRELEVANT =
      Pattern.compile(
          "(?i)(set|show|use|begin|start|commit|rollback|savepoint|release|lock|unlock|create"
              + "|alter|drop|truncate|delete|merge|replace|upsert)\\b");

  private static final Pattern PROCEDURE_CALL =
      Pattern.compile("(?i)\\{|(call|exec|execute)\\b(?! next value)");

  /** About 3 MB of heap, counting what is parsed from the text. */
  private static final int MAX_CACHED_CHARACTERS = 190_000;

  private static final int CHARACTERS_PER_TABLE_ACCESS = 40;

  /** The parser's time can grow exponentially with the nesting of parentheses. */
  private static final int TIMEOUT_SECONDS = 10;

  private final Map<String, ParsedSql> cache = new LinkedHashMap<>(16, 0.75f, true);
  private final ExecutorService worker =
      Executors.newSingleThreadExecutor(DaemonThreads.named("discover-sql"));
  private int cachedCharacters;

  public ParsedSql parse(SqlTemplate template) {
    String text = template.text();
    ParsedSql parsed = cache.get(text);
    if (parsed == null) {
      List<TableAccess> accesses = accessesOf(text);
      boolean mayHoldValues = accesses == null && template.hasAmbiguousQuotes();
      parsed = new ParsedSql(mayHoldValues ? text.split("[?\"]", 2)[0] + "..." : text, accesses);
      remember(text, parsed);
    }
    return parsed;
  }

  private void remember(String text, ParsedSql parsed) {
    cache.put(text, parsed);
    cachedCharacters += weight(text, parsed);
    Iterator<Map.Entry<String, ParsedSql>> oldestFirst = cache.entrySet().iterator();
    while (cachedCharacters > MAX_CACHED_CHARACTERS) {
      Map.Entry<String, ParsedSql> oldest = oldestFirst.next();
      cachedCharacters -= weight(oldest.getKey(), oldest.getValue());
      oldestFirst.remove();
    }
  }

  private static int weight(String text, ParsedSql parsed) {
    return text.length() + CHARACTERS_PER_TABLE_ACCESS * parsed.accesses.size();
  }

  /** Returns null if the statement cannot be understood. */
  private @Nullable List<TableAccess> accessesOf(String text) {
    if (text.isEmpty() || IRRELEVANT.matcher(text).lookingAt()) {
      return Collections.emptyList();
    }
    if (PROCEDURE_CALL.matcher(text).lookingAt()) {
      return null;
    }
    String plain = ROW_LOCK.matcher(text).replaceAll("");
    List<TableAccess> accesses = tryToParse(plain, false);
    return accesses != null ? accesses : tryToParse(plain, true);
  }

  /** The lenient grammar is far slower, and reads {@code [x]} as SQL Server does. */
  private @Nullable List<TableAccess> tryToParse(String sql, boolean lenient) {
    CCJSqlParser parser =
        new CCJSqlParser(new StringProvider(sql))
            .withAllowComplexParsing(lenient)
            .withSquareBracketQuotation(lenient);
    try {
      return worker
          .submit(() -> TableAccessReader.read(parser.Statements()))
          .get(TIMEOUT_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException | InterruptedException notUnderstood) {
      parser.interrupted = true;
      return null;
    }
  }

  @Override
  public void close() {
    worker.shutdownNow();
  }
}
