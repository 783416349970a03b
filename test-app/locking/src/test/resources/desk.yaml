store:
  url: ${STORE}
  timeout: ${TIMEOUT:-30s}
watchdog: ${WATCHDOG:-30s}
user: com.acme.desk.Work.user()
rules:
  - {method: com.acme.desk.Desk#exclusive, name: exclusive, key: key, wait: forever}
  - {method: com.acme.desk.Desk#impatient, name: exclusive, key: key, wait: 0}
  - {method: com.acme.desk.Desk#fixed, name: fixed, key: key, wait: forever, lease: "${FIXED:-10m}"}
  - {method: com.acme.desk.Desk#fair, name: fair, key: key, type: fair, wait: forever}
  - {method: com.acme.desk.Desk#read, name: shared, key: key, type: read, wait: forever}
  - {method: com.acme.desk.Desk#write, name: shared, key: key, type: write, wait: forever}
  - method: com.acme.desk.Desk#semaphore
    name: pool
    key: key
    type: semaphore
    permits: ${PERMITS:-3}
    wait: forever
  - {method: com.acme.desk.Desk#move, name: account, each: accounts, wait: forever}
  - {method: com.acme.desk.Desk#moveSoon, name: account, each: accounts, wait: 300ms}
  - {method: com.acme.desk.Desk#dedupe, name: dedupe, key: key, type: dedupe, window: 10m}
  - {method: com.acme.desk.Desk#once, name: once, key: key, type: once, window: 10m}
  - {method: com.acme.desk.Desk#tick, name: tick, type: once, window: 1200ms}
  - {method: com.acme.desk.Desk#perUser, name: per-user, key: user, wait: 0}
  - {method: com.acme.desk.Desk#observed, name: observed, key: key, mode: observe}
  - {method: com.acme.desk.Desk#off, name: switched-off, key: key, mode: off}
  - {method: com.acme.desk.Desk#conditional, name: exclusive, key: key, wait: 0, when: "key != 'free'"}
  - {method: com.acme.desk.Desk#fallback, name: exclusive, key: key, wait: 0, on-busy: {return: -1}}
  - {method: com.acme.desk.Desk#skip, name: exclusive, key: key, wait: 0, on-busy: skip}
  - method: com.acme.desk.Desk#ownException
    name: exclusive
    key: key
    wait: 0
    on-busy: {throw: com.acme.desk.Desk$TryLater}
    message: 请稍后再试
  - {method: com.acme.desk.Desk#twoRules, name: once, key: key, type: once, window: 10m}
  - {method: com.acme.desk.Desk#twoRules, name: exclusive, key: key, wait: 0}
  - {method: com.acme.desk.Desk#pair, name: exclusive, key: key}
  - {method: com.acme.desk.Desk#pair, name: fixed, key: key, wait: forever}
  - {method: com.acme.desk.Desk#outageLocal, name: outage-local, key: key, wait: 0, on-outage: local}
  - {method: com.acme.desk.Desk#outageProceed, name: outage-proceed, key: key, on-outage: proceed}
  - {method: com.acme.desk.Desk#lostThrow, name: exclusive, key: key, on-lost: throw}
  - {method: com.acme.desk.Desk#lostInterrupt, name: exclusive, key: key, on-lost: interrupt}
