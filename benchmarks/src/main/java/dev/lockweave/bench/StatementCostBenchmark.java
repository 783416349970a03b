package dev.lockweave.bench;

import com.zaxxer.hikari.HikariDataSource;
import dev.lockweave.harness.Project;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.implementation.StubMethod;
import net.bytebuddy.matcher.ElementMatchers;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.runner.RunnerException;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/**
 * JDBC statements outside any locked call, through HikariCP to a driver that does nothing. A real
 * database would drown the agent's share in its own variance.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class StatementCostBenchmark {
  private static final String SQL = "update account set balance = ? where id = ?";
  private static final Supplier<NoOpStatement> STATEMENTS = concrete(NoOpStatement.class);

  private final HikariDataSource pool = new HikariDataSource();
  private Connection connection;
  private PreparedStatement prepared;

  @Setup
  public void connect() throws SQLException {
    pool.setDataSource(new SingleConnectionDataSource(concrete(NoOpConnection.class).get(), false));
    pool.setAutoCommit(false);
    pool.setMaximumPoolSize(1);
    connection = pool.getConnection();
    prepared = connection.prepareStatement(SQL);
  }

  @TearDown
  public void disconnect() {
    pool.close();
  }

  @Benchmark
  public int execute() throws SQLException {
    prepared.setLong(1, 1);
    return prepared.executeUpdate();
  }

  @Benchmark
  public int prepareAndExecute() throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(SQL)) {
      statement.setLong(1, 1);
      return statement.executeUpdate();
    }
  }

  static void report(BenchOptions options) throws RunnerException {
    MarkdownReport.table(
        "Statements outside a locked call (JMH)", "Work", "ns, no agent", "ns", "Target");
    String agent = "-javaagent:" + Project.agentJar() + "=" + BenchmarkRules.on("local");
    for (String method : List.of("execute", "prepareAndExecute")) {
      String name = StatementCostBenchmark.class.getName() + "." + method + "$";
      MedianRange without =
          CallCostBenchmark.measure(CallCostBenchmark.benchmark(name, options, "no-agent"));
      MedianRange with =
          CallCostBenchmark.measure(
              CallCostBenchmark.benchmark(name, options, "agent").jvmArgs(agent));
      MarkdownReport.row(
          method,
          without,
          with,
          MarkdownReport.verdict("under 50 more", with.median() - without.median() < 50));
    }
  }

  /** Fills in the hundreds of JDBC methods that play no part here. */
  private static <T> Supplier<T> concrete(Class<T> type) {
    Class<? extends T> subclass =
        new ByteBuddy()
            .subclass(type)
            .name(type.getName() + "Impl")
            .method(ElementMatchers.isAbstract())
            .intercept(StubMethod.INSTANCE)
            .make()
            .load(type.getClassLoader())
            .getLoaded();
    var constructor = subclass.getConstructors()[0];
    return () -> {
      try {
        return type.cast(constructor.newInstance());
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    };
  }

  public abstract static class NoOpConnection implements Connection {
    @Override
    public PreparedStatement prepareStatement(String sql) {
      NoOpStatement statement = STATEMENTS.get();
      statement.connection = this;
      return statement;
    }

    @Override
    public boolean isValid(int timeout) {
      return true;
    }
  }

  public abstract static class NoOpStatement implements PreparedStatement {
    private Connection connection;
    private boolean closed;

    @Override
    public int executeUpdate() {
      return 1;
    }

    @Override
    public Connection getConnection() {
      return connection;
    }

    @Override
    public void close() {
      closed = true;
    }

    @Override
    public boolean isClosed() {
      return closed;
    }
  }
}
