package dev.lockweave.discovery.weaving;

import dev.lockweave.discovery.weaving.RecordingAdvice.OnCloseStatement;
import dev.lockweave.discovery.weaving.RecordingAdvice.OnCommitOrRollback;
import dev.lockweave.discovery.weaving.RecordingAdvice.OnExecute;
import dev.lockweave.discovery.weaving.RecordingAdvice.OnGetColumn;
import dev.lockweave.discovery.weaving.RecordingAdvice.OnGetConnection;
import dev.lockweave.discovery.weaving.RecordingAdvice.OnGetResultSet;
import dev.lockweave.discovery.weaving.RecordingAdvice.OnNextRow;
import dev.lockweave.discovery.weaving.RecordingAdvice.OnPrepare;
import dev.lockweave.discovery.weaving.RecordingAdvice.OnSetAutoCommit;
import dev.lockweave.discovery.weaving.RecordingAdvice.OnSetIsolation;
import dev.lockweave.discovery.weaving.RecordingAdvice.OnSetNull;
import dev.lockweave.discovery.weaving.RecordingAdvice.OnSetParameter;
import dev.lockweave.instrument.match.MethodDeclaration;
import java.lang.reflect.Modifier;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import net.bytebuddy.asm.Advice;

/** The JDBC methods that are recorded, in drivers and in pools alike. */
final class JdbcMethods {
  private static final String VALUE_TYPES =
      "(Boolean|Byte|Short|Int|Long|Float|Double|BigDecimal|N?String|Bytes|Date|Object)";
  private static final String TEXT = "Ljava/lang/String;";

  /**
   * The data sources that never lend a connection which is in use, so that the schema can be read
   * through one. Any other might, and so does MyBatis's pool once it has run out.
   */
  private static final Pattern SAFE_POOL =
      Pattern.compile(
          "com\\.zaxxer\\.hikari\\.HikariDataSource"
              + "|com\\.alibaba\\.druid\\.pool\\.DruidDataSource"
              + "|org\\.apache\\.(commons|tomcat\\.dbcp)\\.dbcp2?\\.BasicDataSource"
              + "|com\\.mchange\\.v2\\.c3p0\\.impl\\.AbstractPoolBackedDataSource"
              + "|io\\.agroal\\.pool\\.DataSource"
              + "|org\\.jboss\\.jca\\.adapters\\.jdbc\\.WrapperDataSource"
              + "|org\\.springframework\\.jdbc\\.datasource\\.AbstractDriverBasedDataSource");

  private final List<AdvisedMethods> advised = new ArrayList<>();

  JdbcMethods() {
    add(DataSource.class, "getConnection\\(\\).*", OnGetConnection.class);
    add(Connection.class, "prepare(Statement|Call)\\(" + TEXT + "(I*|\\[.*)\\).*", OnPrepare.class);
    add(Connection.class, "(commit|rollback)\\(\\)V", OnCommitOrRollback.class);
    add(Connection.class, "setAutoCommit\\(Z\\)V", OnSetAutoCommit.class);
    add(Connection.class, "setTransactionIsolation\\(I\\)V", OnSetIsolation.class);
    add(
        Statement.class,
        "(execute(Query|(Large)?Update)?|addBatch)\\((" + TEXT + "(I|\\[I|\\[" + TEXT + ")?)?\\).*",
        OnExecute.class);
    add(Statement.class, "set" + VALUE_TYPES + "\\(I[^)].*", OnSetParameter.class);
    add(Statement.class, "setNull\\(I.*", OnSetNull.class);
    add(Statement.class, "getResultSet\\(\\).*", OnGetResultSet.class);
    add(Statement.class, "close\\(\\)V", OnCloseStatement.class);
    add(ResultSet.class, "next\\(\\)Z", OnNextRow.class);
    add(ResultSet.class, "get" + VALUE_TYPES + "\\((I|" + TEXT + ").*", OnGetColumn.class);
  }

  private void add(Class<?> api, String nameAndDescriptor, Class<?> advice) {
    advised.add(new AdvisedMethods(api, Pattern.compile(nameAndDescriptor), Advice.to(advice)));
  }

  boolean isJdbcClass(Class<?> type) {
    return !type.isInterface()
        && advised.stream().anyMatch(each -> each.api.isAssignableFrom(type));
  }

  /**
   * The advice for each recorded method of a class, by method id.
   *
   * @param supertypes is asked only if a method has a JDBC signature, since it reads class files
   */
  Map<String, Advice> adviceFor(List<MethodDeclaration> methods, Supplier<Set<String>> supertypes) {
    Map<String, Advice> advice = new HashMap<>();
    Set<String> known = null;
    for (MethodDeclaration method : methods) {
      if (!method.isWritten()
          || method.isAbstract()
          || method.isStatic()
          || !Modifier.isPublic(method.access)
          || Modifier.isNative(method.access)) {
        continue;
      }
      for (AdvisedMethods each : advised) {
        if (each.signature.matcher(method.name + method.descriptor).matches()
            && (each.api != DataSource.class || SAFE_POOL.matcher(method.owner).matches())) {
          known = known == null ? supertypes.get() : known;
          if (known.contains(each.api.getName())) {
            advice.put(method.id, each.advice);
          }
        }
      }
    }
    return advice;
  }

  private static final class AdvisedMethods {
    final Class<?> api;
    final Pattern signature;
    final Advice advice;

    AdvisedMethods(Class<?> api, Pattern signature, Advice advice) {
      this.api = api;
      this.signature = signature;
      this.advice = advice;
    }
  }
}
