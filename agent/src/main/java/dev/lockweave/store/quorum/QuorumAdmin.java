package dev.lockweave.store.quorum;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.lockweave.store.StoreAdmin;
import dev.lockweave.store.StoreException;
import dev.lockweave.store.StoredLock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;

/** The operator's view of all the servers, of which a majority must answer. */
final class QuorumAdmin implements StoreAdmin {
  private final List<QuorumServer> members;
  private final ServerTrust trust;
  private final CompletableFuture<Void> warmedUp;
  private final int majority;

  QuorumAdmin(List<QuorumServer> members, ServerTrust trust, CompletableFuture<Void> warmedUp) {
    this.members = members;
    this.trust = trust;
    this.warmedUp = warmedUp;
    majority = Votes.majorityOf(members.size());
  }

  /**
   * The locks that a majority has or may have, each with the time for which a majority keeps it.
   */
  @Override
  public List<StoredLock> locks(Collection<String> keyPrefixes, Predicate<String> keyFilter) {
    List<List<StoredLock>> lists = askAll(admin -> admin.locks(keyPrefixes, keyFilter));
    long young = members.stream().filter(member -> !trust.remembersAllLocks(member)).count();
    long needed = majority - (members.size() - lists.size()) - young;
    return lists.stream()
        .flatMap(List::stream)
        .sorted(Comparator.comparingLong(lock -> -lock.ttlMillis))
        .collect(groupingBy(lock -> Arrays.asList(lock.key, lock.holder)))
        .values()
        .stream()
        .filter(copies -> copies.size() >= needed)
        .map(copies -> copies.get(Math.min(majority, copies.size()) - 1))
        .sorted(Comparator.comparing(lock -> lock.key))
        .collect(toList());
  }

  @Override
  public boolean evict(StoredLock lock) {
    // Counting the evictions would not do: a holder who hears of the first may release the rest.
    return locks(Collections.singleton(lock.key)).stream()
            .anyMatch(held -> held.key.equals(lock.key) && held.holder.equals(lock.holder))
        && askAll(admin -> admin.evict(lock)).contains(true);
  }

  @Override
  public void announce(String fleet, String node, String status, Duration ttl) {
    askAll(
        admin -> {
          admin.announce(fleet, node, status, ttl);
          return node;
        });
  }

  @Override
  public Map<String, String> nodes(String fleet) {
    Map<String, String> nodes = new TreeMap<>();
    askAll(admin -> admin.nodes(fleet)).forEach(nodes::putAll);
    return nodes;
  }

  private <T> List<T> askAll(Function<StoreAdmin, T> question) {
    warmedUp.join();
    List<T> answers = new ArrayList<>();
    List<String> reasons = new ArrayList<>();
    for (QuorumServer member : members) {
      try {
        answers.add(question.apply(member.store.admin()));
      } catch (StoreException failure) {
        reasons.add(Votes.reason(failure));
      }
    }
    if (answers.size() < majority) {
      throw Votes.outage(members.size(), reasons);
    }
    return answers;
  }
}
