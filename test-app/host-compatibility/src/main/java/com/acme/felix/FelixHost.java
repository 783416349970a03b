package com.acme.felix;

import java.util.HashMap;
import java.util.Map;
import org.apache.felix.framework.Felix;
import org.osgi.framework.BundleException;

/** {@code FelixHost BUNDLE_URL}: runs a bundle that sees only java.* and what it imports. */
public final class FelixHost {
  private FelixHost() {}

  public static void main(String[] args) throws BundleException {
    Map<String, String> config = new HashMap<>();
    config.put("felix.bootdelegation.implicit", "false");
    config.put("org.osgi.framework.storage.clean", "onFirstInit");
    Felix felix = new Felix(config);
    felix.start();
    try {
      felix.getBundleContext().installBundle(args[0]).start();
    } finally {
      felix.stop();
    }
  }
}
