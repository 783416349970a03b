package com.acme.wallet;

import com.acme.adopted.BusyException;
import com.acme.adopted.RedissonConfiguration;
import com.baomidou.lock.LockFailureStrategy;
import java.util.Scanner;
import javax.sql.DataSource;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.EnableAspectJAutoProxy;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.annotation.EnableTransactionManagement;

/** Makes the call that each line of its input names, and prints the outcome. */
@EnableTransactionManagement(order = 0)
@EnableAspectJAutoProxy(proxyTargetClass = true)
@Import({
  Wallet.class,
  WalletAspects.class,
  WalletAspects.NewTransaction.class,
  WalletAspects.Audited.class,
  WalletAspects.Audit.class,
  RedissonConfiguration.class
})
public class WalletNode {
  public static void main(String[] args) {
    try (var context = new AnnotationConfigApplicationContext(WalletNode.class);
        var input = new Scanner(System.in)) {
      while (input.hasNextLine()) {
        System.out.println(call(context.getBean(Wallet.class), input.nextLine()));
      }
    }
  }

  private static String call(Wallet wallet, String name) {
    try {
      switch (name) {
        case "withdraw" -> wallet.withdrawAndFail();
        case "close" -> wallet.close();
        case "statement" -> wallet.printStatement();
        default -> {
          return "balance " + wallet.balance() + ", audited " + WalletAspects.Audit.count;
        }
      }
      return "ran";
    } catch (RuntimeException e) {
      return e.getClass().getSimpleName() + ": " + e.getMessage();
    }
  }

  @Bean
  DataSource dataSource() {
    return new DriverManagerDataSource("jdbc:h2:mem:wallet;DB_CLOSE_DELAY=-1");
  }

  @Bean
  DataSourceTransactionManager transactionManager(DataSource dataSource) {
    return new DataSourceTransactionManager(dataSource);
  }

  @Bean
  LockFailureStrategy lockFailureStrategy() {
    return (key, method, arguments) -> {
      throw new BusyException("The application's own answer");
    };
  }
}
