# The shop must neither stop nor oversell when a Redis fails: two of three independent servers grant each lock.
store:
  quorum:
    - ${REDIS_1:-redis://127.0.0.1:6379}
    - ${REDIS_2:-redis://127.0.0.1:6380}
    - ${REDIS_3:-redis://127.0.0.1:6381}
  timeout: ${REDIS_TIMEOUT:-2s}
rules:
  - method: com.acme.shop.Inventory#reserve
    name: stock
    key: sku
    wait: 30s
