package com.acme.embedded;

import com.acme.web.Actions;
import com.acme.web.Orders;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabase;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseBuilder;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseType;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.multipart.MultipartFile;

/** The Spring MVC endpoint, with a catch-all handler. */
@RestController
public class ShopController {
  private final EmbeddedDatabase database =
      new EmbeddedDatabaseBuilder().setType(EmbeddedDatabaseType.H2).build();
  private final JdbcTemplate jdbc = new JdbcTemplate(database);

  public ShopController() {
    jdbc.execute("create table audit (product varchar(200))");
  }

  @PostMapping("/{action}")
  public String run(@PathVariable("action") String action, @RequestParam("value") String value) {
    return Actions.run(action, value);
  }

  @PostMapping("/audited")
  public String createInTransaction(@RequestParam("value") String value) {
    return new TransactionTemplate(new DataSourceTransactionManager(database))
        .execute(
            status -> {
              jdbc.update("insert into audit values (?)", value);
              return Orders.create(value);
            });
  }

  @PostMapping("/audits")
  public String countAudits(@RequestParam("value") String value) {
    return jdbc.queryForObject("select count(*) from audit where product = ?", String.class, value);
  }

  @PostMapping("/upload")
  public String upload(@RequestParam("file") MultipartFile file) throws IOException {
    Orders.upload(file);
    return new String(file.getBytes(), StandardCharsets.UTF_8);
  }

  @ExceptionHandler(Exception.class)
  public ResponseEntity<String> handle(Exception failure) {
    return ResponseEntity.status(500).body(Actions.report(failure));
  }
}
