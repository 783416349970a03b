# The benchmarks add a `store` line to this.
log: {level: error}
rules:
  - {method: com.acme.bench.Service#exclusive, name: exclusive, key: order.id, wait: 5m}
  - {method: com.acme.bench.Service#fair, name: fair, key: order.id, wait: 5m, type: fair}
  - {method: com.acme.bench.Service#read, name: shared, key: order.id, wait: 5m, type: read}
  - {method: com.acme.bench.Service#write, name: shared, key: order.id, wait: 5m, type: write}
  - {method: com.acme.bench.Service#semaphore, name: semaphore, key: order.id, wait: 5m, type: semaphore, permits: 4}
  - {method: com.acme.bench.Service#each, name: each, each: order.ids, wait: 5m}
  - {method: com.acme.bench.Service#dedupe, name: dedupe, key: order.id, type: dedupe, window: 5m, on-busy: skip}
  - {method: com.acme.bench.Service#digest, name: digest, type: dedupe, window: 5m, on-busy: skip}
  - {method: com.acme.bench.Service#once, name: once, key: order.id, type: once, window: 5m}

  - {method: com.acme.bench.Calls#off, name: call, wait: 0, key: order.id, mode: 'off'}
  - {method: com.acme.bench.Calls#whenFalse, name: call, wait: 0, key: order.id, when: order.slot < 0}
  - {method: com.acme.bench.Calls#noKey, name: call, wait: 0}
  - {method: com.acme.bench.Calls#path, name: call, wait: 0, key: order.id}
  - {method: com.acme.bench.Calls#parts, name: call, wait: 0, key: [order.id, order.slot % 16, "'eu-' + order.slot"]}
