package com.acme.bundle;

import com.acme.bank.Teller;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;

/** The bank as an OSGi bundle. */
public final class Activator implements BundleActivator {
  @Override
  public void start(BundleContext context) {
    Teller.serve(new Teller()::answer);
  }

  @Override
  public void stop(BundleContext context) {}
}
