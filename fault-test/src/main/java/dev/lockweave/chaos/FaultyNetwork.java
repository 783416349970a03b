package dev.lockweave.chaos;

import dev.lockweave.harness.FaultProxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A proxy between each worker and each server. Worker number {@link WorkerFleet#WORKERS} stands for
 * the final check, which connects directly.
 */
final class FaultyNetwork implements AutoCloseable {
  private final List<Integer> servers;
  private final List<FaultProxy> proxies = new ArrayList<>();

  FaultyNetwork(List<Integer> serverPorts) {
    servers = serverPorts;
    for (int worker = 0; worker < WorkerFleet.WORKERS; worker++) {
      serverPorts.forEach(port -> proxies.add(FaultProxy.to(port)));
    }
  }

  int port(int worker, int server) {
    return worker == WorkerFleet.WORKERS
        ? servers.get(server)
        : proxies.get(worker * servers.size() + server).port();
  }

  List<Fault> faultsAnd(Fault... others) {
    return Stream.concat(
            Stream.of(others),
            Stream.of(
                fault("delay a link", proxy -> proxy.delay(Duration.ofMillis(150))),
                fault("silence a link", FaultProxy::blackHole),
                fault("hold a link's replies", FaultProxy::holdReplies),
                fault("drop a link's replies", FaultProxy::dropReplies),
                fault("cut a link", FaultProxy::refuse)))
        .toList();
  }

  /**
   * Replaces a worker with one that cannot reach the store, and lets it connect right after {@code
   * fault}. So it never sees the store as it was before, while the others hold locks from then.
   */
  void whileNewWorkerIsCutOff(WorkerFleet fleet, Random random, Runnable fault) {
    int worker = random.nextInt(WorkerFleet.WORKERS);
    List<FaultProxy> links =
        proxies.subList(worker * servers.size(), (worker + 1) * servers.size());
    links.forEach(FaultProxy::refuse);
    fleet.replace(worker);
    fleet.startLongCalls();
    fault.run();
    links.forEach(FaultProxy::heal);
  }

  private Fault fault(String name, Consumer<FaultProxy> begin) {
    return Fault.lasting(
        name,
        random -> {
          FaultProxy proxy = Fault.pick(random, proxies);
          begin.accept(proxy);
          return proxy::heal;
        });
  }

  @Override
  public void close() {
    proxies.forEach(FaultProxy::close);
  }
}
