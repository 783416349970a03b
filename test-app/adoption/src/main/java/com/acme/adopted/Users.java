package com.acme.adopted;

/** Its key reads a Spring bean, which the agent cannot reproduce. */
public class Users {
  @RedisLock(name = "user:", keys = "@session.id")
  public void rename() {}
}
