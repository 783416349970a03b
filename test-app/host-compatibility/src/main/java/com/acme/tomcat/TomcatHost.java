package com.acme.tomcat;

import java.util.Collections;
import java.util.Scanner;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.core.StandardHost;
import org.apache.catalina.startup.Tomcat;

/** {@code TomcatHost WAR}: prints its port, then obeys {@code redeploy} and {@code loaders}. */
public final class TomcatHost {
  private final Tomcat tomcat = new Tomcat();
  private final Set<ClassLoader> loaders = Collections.newSetFromMap(new WeakHashMap<>());
  private final String war;
  private Context deployed;

  private TomcatHost(String war) {
    this.war = war;
  }

  public static void main(String[] args) throws LifecycleException {
    new TomcatHost(args[0]).run();
  }

  private void run() throws LifecycleException {
    tomcat.setSilent(true);
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    tomcat.setAddDefaultWebXmlToWebapp(false);
    ((StandardHost) tomcat.getHost()).setUnpackWARs(false);
    tomcat.start();
    deploy();
    System.out.println(tomcat.getConnector().getLocalPort());
    for (Scanner commands = new Scanner(System.in); commands.hasNextLine(); ) {
      if (commands.nextLine().equals("redeploy")) {
        tomcat.getHost().removeChild(deployed);
        deploy();
        System.out.println("deployed");
      } else {
        System.gc();
        System.out.println(loaders.size());
      }
    }
    tomcat.stop();
  }

  private void deploy() {
    deployed = tomcat.addWebapp("/bank", war);
    loaders.add(deployed.getLoader().getClassLoader());
  }
}
