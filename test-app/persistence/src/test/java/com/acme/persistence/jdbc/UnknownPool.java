package com.acme.persistence.jdbc;

import static net.bytebuddy.matcher.ElementMatchers.isAbstract;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.implementation.MethodCall;

/** The wrappers of a home-made pool, whose {@code close} leaves the connection as it is. */
final class UnknownPool {
  private static final Class<? extends PooledConnection> CONNECTION =
      forwardingTheRest(PooledConnection.class);
  private static final Class<? extends PooledStatement> STATEMENT =
      forwardingTheRest(PooledStatement.class);

  private UnknownPool() {}

  static Connection wrap(Connection connection) {
    PooledConnection wrapper = create(CONNECTION);
    wrapper.target = connection;
    return wrapper;
  }

  private static <T> Class<? extends T> forwardingTheRest(Class<T> type) {
    return new ByteBuddy()
        .subclass(type)
        .name(type.getName() + "Impl")
        .method(isAbstract())
        .intercept(MethodCall.invokeSelf().onField("target").withAllArguments())
        .make()
        .load(type.getClassLoader())
        .getLoaded();
  }

  private static <T> T create(Class<T> type) {
    try {
      return type.getConstructor().newInstance();
    } catch (ReflectiveOperationException failure) {
      throw new IllegalStateException(failure);
    }
  }

  /** What the pool hands out. */
  public abstract static class PooledConnection implements Connection {
    protected Connection target;

    @Override
    public PreparedStatement prepareStatement(String sql) throws SQLException {
      PooledStatement wrapper = create(STATEMENT);
      wrapper.connection = this;
      wrapper.target = target.prepareStatement(sql);
      return wrapper;
    }

    @Override
    public void close() {}
  }

  /** A statement that names the pool's connection as its own. */
  public abstract static class PooledStatement implements PreparedStatement {
    protected PreparedStatement target;
    private Connection connection;

    @Override
    public int executeUpdate() throws SQLException {
      return target.executeUpdate();
    }

    @Override
    public Connection getConnection() {
      return connection;
    }
  }
}
