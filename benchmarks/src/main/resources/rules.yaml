# The benchmarks add a `store` line to this.
log: {level: error}
rules:
  - {method: com.acme.bench.LockedService#exclusive, name: exclusive, key: order.id, wait: 5m}
  - {method: com.acme.bench.LockedService#fair, name: fair, key: order.id, wait: 5m, type: fair}
  - {method: com.acme.bench.LockedService#read, name: shared, key: order.id, wait: 5m, type: read}
  - {method: com.acme.bench.LockedService#write, name: shared, key: order.id, wait: 5m, type: write}
  - {method: com.acme.bench.LockedService#semaphore, name: semaphore, key: order.id, wait: 5m, type: semaphore, permits: 4}
  - {method: com.acme.bench.LockedService#each, name: each, each: order.ids, wait: 5m}
  - {method: com.acme.bench.LockedService#dedupe, name: dedupe, key: order.id, type: dedupe, window: 5m, on-busy: skip}
  - {method: com.acme.bench.LockedService#digest, name: digest, type: dedupe, window: 5m, on-busy: skip}
  - {method: com.acme.bench.LockedService#once, name: once, key: order.id, type: once, window: 5m}

  - {method: com.acme.bench.ReentrantCalls#off, name: call, wait: 0, key: order.id, mode: 'off'}
  - {method: com.acme.bench.ReentrantCalls#whenFalse, name: call, wait: 0, key: order.id, when: order.slot < 0}
  - {method: com.acme.bench.ReentrantCalls#noKey, name: call, wait: 0}
  - {method: com.acme.bench.ReentrantCalls#path, name: call, wait: 0, key: order.id}
  - {method: com.acme.bench.ReentrantCalls#parts, name: call, wait: 0, key: [order.id, order.slot % 16, "'eu-' + order.slot"]}
