package dev.lockweave.chaos;

import dev.lockweave.chaos.Fault.DataLoss;
import dev.lockweave.harness.DatabaseServer;
import java.util.List;

/** A database as the store. */
final class DatabaseStores {
  private DatabaseStores() {}

  static StoreUnderTest on(DatabaseServer database) {
    FaultyNetwork network = new FaultyNetwork(List.of(database.port()));
    return new StoreUnderTest(
        worker ->
            "url: '%s', username: %s, password: %s, driver: '%s'"
                .formatted(
                    database.url(network.port(worker, 0)),
                    DatabaseServer.USER,
                    DatabaseServer.PASSWORD,
                    database.driver()),
        StoreUnderTest::noRedisson,
        CallKind.ON_EVERY_STORE,
        fleet -> faults(database, network, fleet),
        List.of(network::close, database::close));
  }

  private static List<Fault> faults(
      DatabaseServer database, FaultyNetwork network, WorkerFleet fleet) {
    return network.faultsAnd(
        Fault.lasting(
            "freeze the database",
            random -> {
              database.freeze();
              return database::thaw;
            }),
        new Fault("crash the database", DataLoss.NONE, random -> database.restart()),
        new Fault(
            "crash the database as a new worker connects",
            DataLoss.NONE,
            random -> network.whileNewWorkerIsCutOff(fleet, random, database::restart)),
        Fault.deletingKeys(fleet, () -> deleteLocks(database)));
  }

  /** It skips rows that the agent is writing, so that the two cannot deadlock. */
  private static void deleteLocks(DatabaseServer database) {
    database.sql(
        "DELETE FROM lockweave_locks WHERE id IN (SELECT id FROM (SELECT id FROM lockweave_locks"
            + " WHERE id LIKE 'L%' ORDER BY id FOR UPDATE SKIP LOCKED) AS locks)");
  }
}
