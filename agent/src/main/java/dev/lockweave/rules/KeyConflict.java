package dev.lockweave.rules;

/** A running rule and a saved one that would lock the same method under different keys. */
final class KeyConflict {
  final Rule running;
  final Rule saved;

  KeyConflict(Rule running, Rule saved) {
    this.running = running;
    this.saved = saved;
  }

  String message() {
    return String.format(
        "%s: The lock of the running rule '%s' would be keyed differently, so old and new calls"
            + " could overlap. Add the new rule beside the old one, under a name of its own, and"
            + " remove the old one once every node has both.",
        saved.origin, running.name);
  }
}
