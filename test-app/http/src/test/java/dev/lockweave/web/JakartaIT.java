package dev.lockweave.web;

class JakartaIT extends TomcatAndJettyContract {
  JakartaIT() {
    super(Edition.JAKARTA);
  }
}
