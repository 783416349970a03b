package com.acme.embedded;

import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import java.net.InetSocketAddress;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;

/** Serves the shop on a free loopback port, which it prints. */
public final class JettyShop {
  private JettyShop() {}

  public static void main(String[] args) throws Exception {
    Server server = new Server(new InetSocketAddress("127.0.0.1", 0));
    ServletContextHandler handler = new ServletContextHandler(ServletContextHandler.SESSIONS);
    handler.setContextPath("/shop");
    handler.addEventListener(
        new ServletContextListener() {
          @Override
          public void contextInitialized(ServletContextEvent event) {
            ShopEndpoints.register(event.getServletContext());
          }
        });
    server.setHandler(handler);
    server.start();
    System.out.println("port " + server.getURI().getPort());
  }
}
