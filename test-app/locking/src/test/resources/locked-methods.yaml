store:
  url: ${STORE}
  timeout: ${TIMEOUT:-30s}
watchdog: ${WATCHDOG:-30s}
user: com.acme.app.MethodInvoker.user()
rules:
  - {method: com.acme.app.LockedMethods#exclusive, name: exclusive, key: key, wait: forever}
  - {method: com.acme.app.LockedMethods#noWait, name: exclusive, key: key, wait: 0}
  - {method: com.acme.app.LockedMethods#fixed, name: fixed, key: key, wait: forever, lease: "${FIXED:-10m}"}
  - {method: com.acme.app.LockedMethods#fair, name: fair, key: key, type: fair, wait: forever}
  - {method: com.acme.app.LockedMethods#read, name: shared, key: key, type: read, wait: forever}
  - {method: com.acme.app.LockedMethods#write, name: shared, key: key, type: write, wait: forever}
  - method: com.acme.app.LockedMethods#semaphore
    name: pool
    key: key
    type: semaphore
    permits: ${PERMITS:-3}
    wait: forever
  - {method: com.acme.app.LockedMethods#move, name: account, each: accounts, wait: forever}
  - {method: com.acme.app.LockedMethods#moveSoon, name: account, each: accounts, wait: 300ms}
  - {method: com.acme.app.LockedMethods#dedupe, name: dedupe, key: key, type: dedupe, window: 10m}
  - {method: com.acme.app.LockedMethods#once, name: once, key: key, type: once, window: 10m}
  - {method: com.acme.app.LockedMethods#tick, name: tick, type: once, window: 1200ms}
  - {method: com.acme.app.LockedMethods#perUser, name: per-user, key: user, wait: 0}
  - {method: com.acme.app.LockedMethods#observed, name: observed, key: key, mode: observe}
  - {method: com.acme.app.LockedMethods#off, name: switched-off, key: key, mode: off}
  - {method: com.acme.app.LockedMethods#conditional, name: exclusive, key: key, wait: 0, when: "key != 'free'"}
  - {method: com.acme.app.LockedMethods#fallback, name: exclusive, key: key, wait: 0, on-busy: {return: -1}}
  - {method: com.acme.app.LockedMethods#skip, name: exclusive, key: key, wait: 0, on-busy: skip}
  - method: com.acme.app.LockedMethods#ownException
    name: exclusive
    key: key
    wait: 0
    on-busy: {throw: com.acme.app.LockedMethods$TryLater}
    message: 请稍后再试
  - {method: com.acme.app.LockedMethods#twoRules, name: once, key: key, type: once, window: 10m}
  - {method: com.acme.app.LockedMethods#twoRules, name: exclusive, key: key, wait: 0}
  - {method: com.acme.app.LockedMethods#pair, name: exclusive, key: key}
  - {method: com.acme.app.LockedMethods#pair, name: fixed, key: key, wait: forever}
  - {method: com.acme.app.LockedMethods#outageLocal, name: outage-local, key: key, wait: 0, on-outage: local}
  - {method: com.acme.app.LockedMethods#outageProceed, name: outage-proceed, key: key, on-outage: proceed}
  - {method: com.acme.app.LockedMethods#lostThrow, name: exclusive, key: key, on-lost: throw}
  - {method: com.acme.app.LockedMethods#lostInterrupt, name: exclusive, key: key, on-lost: interrupt}
