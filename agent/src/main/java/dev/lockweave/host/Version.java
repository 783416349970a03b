package dev.lockweave.host;

import java.util.Objects;

/** The agent's release. */
public final class Version {
  /** From the jar's manifest. Classes that run from a build folder have none. */
  public static final String CURRENT =
      Objects.toString(Version.class.getPackage().getImplementationVersion(), "unpackaged");

  private Version() {}
}
