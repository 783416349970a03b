package com.acme.embedded;

import java.io.File;
import org.apache.catalina.startup.Tomcat;

/** Serves the shop on a free loopback port, which it prints. */
public final class TomcatShop {
  private TomcatShop() {}

  public static void main(String[] args) throws Exception {
    Tomcat tomcat = new Tomcat();
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    tomcat
        .addContext("/shop", new File("").getAbsolutePath())
        .addServletContainerInitializer(
            (classes, context) -> ShopEndpoints.register(context), null);
    tomcat.start();
    System.out.println("port " + tomcat.getConnector().getLocalPort());
    tomcat.getServer().await();
  }
}
