package com.acme.corpus;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.acme.corpus.jdbc.Database;
import com.acme.corpus.jdbc.RacingJdbc;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.security.ProtectionDomain;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import org.h2.jdbc.JdbcConnection;
import org.springframework.util.ClassUtils;

/** Lets a test look at a node from inside, and run SQL that is not a part of the corpus. */
public final class Probe {
  private static final Set<String> CLASSES_THAT_RECORD = ConcurrentHashMap.newKeySet();

  private final Database database;

  Probe(Database database) {
    this.database = database;
  }

  /** An agent that is attached last sees the code that the JVM is given from then on. */
  public static void agentmain(String options, Instrumentation instrumentation)
      throws UnmodifiableClassException {
    instrumentation.addTransformer(
        new ClassFileTransformer() {
          @Override
          public byte[] transform(
              ClassLoader loader,
              String name,
              Class<?> type,
              ProtectionDomain domain,
              byte[] code) {
            if (type != null && new String(code, ISO_8859_1).contains("DiscoveryBridge")) {
              CLASSES_THAT_RECORD.add(type.getSimpleName());
            } else if (type != null) {
              CLASSES_THAT_RECORD.remove(type.getSimpleName());
            }
            return null;
          }
        },
        true);
    instrumentation.retransformClasses(RacingJdbc.class, Database.class, JdbcConnection.class);
  }

  public Set<String> classesThatRecord() {
    return CLASSES_THAT_RECORD;
  }

  public List<String> agentThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .map(Thread::getName)
        .filter(name -> name.startsWith("lockweave-discover"))
        .collect(Collectors.toList());
  }

  /** Older JVMs forget these when a class is retransformed. */
  public String parameterName() {
    return ClassUtils.getMethod(RacingJdbc.class, "deposit", (Class<?>[]) null)
        .getParameters()[0]
        .getName();
  }

  /** The live heap and the metaspace together. */
  public long usedKilobytes() {
    System.gc();
    long metaspace =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getName().equals("Metaspace"))
            .map(MemoryPoolMXBean::getUsage)
            .mapToLong(usage -> usage.getUsed())
            .sum();
    return (ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() + metaspace) / 1024;
  }

  public void loadLargeApplication(int classes) throws ClassNotFoundException {
    for (int number = 0; number < classes; number++) {
      Class.forName("com.acme.large.Service" + number);
    }
  }

  /** Each worker handles 50 messages in a call that then waits for ever for the next. */
  public void startIdleWorkers(int workers) throws InterruptedException {
    Semaphore idle = new Semaphore(0);
    for (int i = 0; i < workers; i++) {
      new Thread(new FutureTask<>(() -> work(idle))).start();
      idle.acquire();
    }
  }

  private Void work(Semaphore idle) throws SQLException, InterruptedException {
    for (int message = 0; message < 50; message++) {
      new RacingJdbc(database).chargeWithLiterals(-1, 103 + message % 3);
    }
    idle.release();
    new Semaphore(0).acquire();
    return null;
  }

  public void depositOften(int times) throws SQLException {
    for (int i = 0; i < times; i++) {
      new RacingJdbc(database).deposit(106 + i % 3, 1);
    }
  }

  /** H2 understands this, and JSqlParser does not. */
  public void runUnusualSql(String secret) throws SQLException {
    database.queryText("select * from table(id varchar = ('" + secret + "')) /* " + secret + " */");
  }

  /** No two of these statements are alike, even without their values. */
  public void runDistinctStatements(int first, int count) throws SQLException {
    for (int i = first; i < first + count; i++) {
      database.queryText("select owner as alias" + i + " from account where id = " + i);
    }
  }
}
