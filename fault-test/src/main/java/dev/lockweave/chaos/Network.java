package dev.lockweave.chaos;

import dev.lockweave.harness.FaultProxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A proxy between each worker and each server. The checker, one past the workers, goes direct. */
final class Network implements AutoCloseable {
  private final List<Integer> servers;
  private final List<FaultProxy> proxies = new ArrayList<>();

  Network(List<Integer> serverPorts) {
    servers = serverPorts;
    for (int worker = 0; worker < Fleet.WORKERS; worker++) {
      serverPorts.forEach(port -> proxies.add(FaultProxy.to(port)));
    }
  }

  int port(int worker, int server) {
    return worker == Fleet.WORKERS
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

  private Fault fault(String name, Consumer<FaultProxy> harm) {
    return Fault.lasting(
        name,
        random -> {
          FaultProxy proxy = Fault.pick(random, proxies);
          harm.accept(proxy);
          return proxy::heal;
        });
  }

  @Override
  public void close() {
    proxies.forEach(FaultProxy::close);
  }
}
