package dev.lockweave.weave;

import dev.lockweave.call.Sites;
import dev.lockweave.rules.Settings;
import dev.lockweave.select.Criteria;
import dev.lockweave.select.Declaration;
import dev.lockweave.select.Selected;
import dev.lockweave.select.Selection;
import dev.lockweave.select.Selector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/** One set of rules at work. A reload prepares the next plan beside the current one. */
final class Plan {
  final Gates gates;
  final Criteria criteria;
  final Ledger ledger;

  /** By class, the methods that must be woven only because a subclass selects them. */
  private final ConcurrentMap<String, Set<String>> loans = new ConcurrentHashMap<>();

  /** Why the plan must not come into force. */
  final Set<String> objections = Collections.synchronizedSet(new LinkedHashSet<>());

  Plan(Settings settings, Sites sites, Domains domains, Notices notices) {
    this.gates = new Gates(type -> selector(domains.of(type)), sites);
    this.criteria = new Criteria(settings, Hooks.of(settings, gates));
    this.ledger = new Ledger(settings, notices);
  }

  Selector selector(Domain domain) {
    return domain.selector(criteria);
  }

  /** Takes note of a class's selection, and returns the methods that it is the first to borrow. */
  List<Declaration> admit(String className, Selection selection) {
    ledger.note(selection);
    List<Declaration> borrowed = new ArrayList<>(0);
    for (Selected selected : selection.methods()) {
      Declaration method = selected.method;
      if (!method.owner.equals(className)
          && selected.needsWeaving()
          && selection.faults().isEmpty()) {
        loans.computeIfAbsent(method.owner, owner -> ConcurrentHashMap.newKeySet()).add(method.id);
        borrowed.add(method);
      }
    }
    return borrowed;
  }

  /** The ids of the methods to weave in a class. */
  Set<String> wanted(String className, Selection selection) {
    Set<String> wanted = new HashSet<>(loans.getOrDefault(className, Collections.emptySet()));
    for (Selected selected : selection.methods()) {
      if (selected.method.owner.equals(className) && selected.needsWeaving()) {
        wanted.add(selected.method.id);
      }
    }
    return wanted;
  }
}
