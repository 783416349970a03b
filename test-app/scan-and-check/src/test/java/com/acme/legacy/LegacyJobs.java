package com.acme.legacy;

import java.util.ArrayList;
import java.util.List;
import javax.annotation.PostConstruct;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Plain methods, which only the XML files make jobs of. */
public class LegacyJobs {
  /** Found by its annotation, under a name of its own. */
  @Component("mailer")
  public static class Mail {
    public void send() {
      System.out.println("send");
    }

    @Bean
    Archive archive() {
      return new Archive();
    }
  }

  /** Made by a {@code @Bean} method. */
  public static class Archive {
    public void compact() {}
  }

  /** Each subclass is a job of its own, with its own schedule. */
  public abstract static class Export {
    public void execute() {
      System.out.println(getClass().getSimpleName());
    }
  }

  public static class OrderExport extends Export {}

  public static class StockExport extends Export {}

  /** One class for two beans. */
  public static class Feed {
    public void fetch() {
      System.out.println("fetch");
    }
  }

  private final List<String> cache = new ArrayList<>();

  public static void vacuum() {}

  public void remind() {
    System.out.println("remind");
  }

  public int settle() {
    System.out.println("settle");
    return 1;
  }

  public String purge(String table) {
    System.out.println("purge " + table);
    return table;
  }

  public void closeDay() {}

  public void closeMonth() {}

  public void rotate() {}

  public void poll() {}

  public void retired() {}

  public void warmUp() {
    System.out.println("warmUp");
  }

  public void connect() {
    System.out.println("connect");
  }

  @PostConstruct
  public void load() {
    System.out.println("load");
  }

  public void refresh() {
    cache.add("rate");
    System.out.println("refresh");
  }

  @Scheduled(cron = "0 0 3 * * *")
  public void alsoAnnotated() {}
}
