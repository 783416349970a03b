package dev.lockweave.web;

import org.junit.jupiter.api.Tag;

@Tag("all")
class JavaxIT extends TomcatAndJettyContract {
  JavaxIT() {
    super(Edition.JAVAX);
  }
}
