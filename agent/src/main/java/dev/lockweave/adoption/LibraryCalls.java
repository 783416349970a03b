package dev.lockweave.adoption;

import java.util.regex.Pattern;

/** What calls into libraries do, by their {@code owner.name} with slashes in the owner. */
public final class LibraryCalls {
  static final Pattern PROCEED =
      Pattern.compile(
          "org/(aspectj/lang/ProceedingJoinPoint|aopalliance/intercept/\\w+"
              + "|springframework/aop/ProxyMethodInvocation)\\.proceed");

  public static final Pattern GET_ARGUMENTS =
      Pattern.compile("org/(aspectj/lang|aopalliance/intercept)/\\w+\\.(getArgs|getArguments)");

  static final Pattern GET_TARGET =
      Pattern.compile("org/(aspectj/lang|aopalliance/intercept)/\\w+\\.(getTarget|getThis)");

  /** Calls that give a part or a view of their first operand, and not a copy. */
  static final Pattern READS_PART =
      Pattern.compile(".*\\.(get\\w*|iterator|next|keySet|values|entrySet|asList)");

  private static final String LOCKS =
      "(org/redisson/(api/)?R\\w*(Lock|Semaphore)|java/util/concurrent/(locks/[\\w$]+|Semaphore)"
          + "|org/apache/curator/framework/recipes/locks/\\w+|com/baomidou/lock/LockTemplate)";

  private static final String REDIS =
      "(org/springframework/data/redis/|redis/clients/jedis/|org/redisson/api/RBucket)[\\w/]*";

  /** Any call on a lock object. */
  static final Pattern ON_LOCK = Pattern.compile(LOCKS + "\\..*");

  static final Pattern ACQUIRE =
      Pattern.compile(
          LOCKS
              + "\\.(lock|tryLock|lockInterruptibly|acquire|tryAcquire)\\w*|"
              + REDIS
              + "\\.(setIfAbsent|trySet|setnx|setNX)|redis/clients/jedis/[\\w/]+\\.set");

  /** A script that a locking aspect sends to Redis is taken to be its compare-and-delete. */
  static final Pattern RELEASE =
      Pattern.compile(
          LOCKS + "\\.(unlock|forceUnlock|release)\\w*|" + REDIS + "\\.(del|delete|eval|execute)");

  /** Calls that compute a value, log, or prepare a lock, and so change nothing else. */
  static final Pattern HARMLESS =
      Pattern.compile(
          String.join(
              "|",
              "java/lang/(String\\w*|Object|Class|Enum|Math|Boolean|Character|Byte|Short|Integer|Long"
                  + "|Float|Double|Number|CharSequence|Iterable|Record|\\w*(Exception|Error|Throwable))\\..*",
              "java/lang/(Thread\\.(currentThread|interrupt|sleep)|System\\.(nanoTime|currentTimeMillis"
                  + "|arraycopy|identityHashCode)|annotation/.*|reflect/\\w+\\.setAccessible)",
              "java/(util/((?!Timer)[\\w$]+|(function|regex|stream|logging)/[\\w$]+)|(time|text|math|security|nio/charset)/.*)\\.[^.]*",
              "java/util/concurrent/(TimeUnit|Concurrent\\w*Map|ThreadLocalRandom|Callable)\\..*",
              ".*(Exception|Error)\\.<init>",
              "java/io/PrintStream\\..*|\\[.*|kotlin/(jvm/internal|text|collections)/.*",
              "org/(aspectj|aopalliance)/.*|org/slf4j/Logger.*",
              "org/apache/(commons/(lang3?|codec|collections4?|logging)/.*|(logging/)?log4j/Log(ger|Manager).*)",
              "org/springframework/(expression|context/expression|core|util|aop/support)/.*",
              "org/springframework/aop/framework/AopProxyUtils\\..*",
              "org/springframework/web/context/request/RequestContextHolder\\.current.*",
              "org/springframework/integration/[\\w/]*LockRegistry\\.obtain",
              // The agent itself keeps a lock until the transaction has ended.
              "org/springframework/transaction/support/TransactionSynchronization.*\\.(registerSynchronization|<init>)",
              "com/google/(common/(base|collect|hash)|gson)/.*|cn/hutool/(core|crypto|json)/.*",
              "com/alibaba/fastjson2?/.*|com/fasterxml/jackson/.*",
              LOCKS + "\\.(<init>|readLock|writeLock|trySetPermits)",
              "org/redisson/api/RReadWriteLock\\..*",
              REDIS
                  + "\\.(<init>|opsForValue|expire|pexpire|close|setParams|nx|px|ex|setScriptText|setResultType)"));

  /**
   * What the libraries of {@link #HARMLESS} and the names of {@link #READS} change all the same.
   */
  static final Pattern WRITES =
      Pattern.compile(
          ".*\\.((set|write)\\w*Field(Value)?|invoke\\w*Method|copyProperties|setDefault|findAnd\\w+)"
              + "|org/springframework/expression/.*\\.setValue|cn/hutool/core/io/File.*"
              + "|cn/hutool/core/thread/ThreadUtil\\.exec.*");

  /** Names that by convention only read, whichever class has them. */
  static final Pattern READS =
      Pattern.compile(
          ".*\\.((get(?!And)|is|has|to|find|resolve)(\\p{Lu}\\w*)?|equals|hashCode|valueOf|name|ordinal)");

  public static final Pattern CHANGES_CONTAINER =
      Pattern.compile(
          "java/(util/[\\w/$]+|lang/StringBu\\w+)\\.(add|put|remove|clear|offer|push|poll|set|merge"
              + "|compute|replace|append)\\w*");

  /** Calls that change their first operand, beside those of {@link #CHANGES_CONTAINER}. */
  static final Pattern REORDERS_OR_FILLS =
      Pattern.compile("java/util/[\\w/$]+\\.(sort|reverse|shuffle|fill|retainAll)");

  private LibraryCalls() {}
}
