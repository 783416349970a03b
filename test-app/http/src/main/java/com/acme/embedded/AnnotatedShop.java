package com.acme.embedded;

import dev.lockweave.PreventRepeat;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.File;
import org.apache.catalina.startup.Tomcat;

/** A shop whose only rule is an annotation, on a class that loads after the server's own. */
public final class AnnotatedShop {
  private AnnotatedShop() {}

  public static void main(String[] args) throws Exception {
    Tomcat tomcat = new Tomcat();
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    tomcat.addContext("/shop", new File("").getAbsolutePath());
    tomcat.start();
    CheckoutServlet.addTo(tomcat);
    System.out.println("port " + tomcat.getConnector().getLocalPort());
    tomcat.getServer().await();
  }

  private static final class CheckoutServlet extends HttpServlet {
    private static final long serialVersionUID = 1L;

    static void addTo(Tomcat tomcat) {
      tomcat.addServlet("/shop", "checkout", new CheckoutServlet()).addMapping("/*");
    }

    @Override
    @PreventRepeat(key = "http.param('value')", window = "1h", onBusy = "status: 423")
    protected void doPost(HttpServletRequest request, HttpServletResponse response) {}
  }
}
