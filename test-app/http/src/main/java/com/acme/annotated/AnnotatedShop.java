package com.acme.annotated;

import org.apache.catalina.startup.Tomcat;

/** A shop whose only rule is an annotation. Its argument is the web application's directory. */
public final class AnnotatedShop {
  private AnnotatedShop() {}

  public static void main(String[] args) throws Exception {
    Tomcat tomcat = new Tomcat();
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    tomcat.addContext("/shop", args[0]);
    tomcat.addServlet("/shop", "checkout", "com.acme.annotated.CheckoutServlet").addMapping("/*");
    tomcat.start();
    System.out.println("port " + tomcat.getConnector().getLocalPort());
    tomcat.getServer().await();
  }
}
