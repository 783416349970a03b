package dev.lockweave.adoption;

import java.util.List;

/** What is known of the objects that an aspect calls. Names are internal ones, with slashes. */
public interface AspectCollaborators {
  /** The classes that can stand behind a type. A lambda is given by the class that creates it. */
  List<String> implementationsOf(String type);

  /** Whether Spring has wrapped the object of this type in a proxy. */
  boolean isProxied(String type);
}
