# Several JVMs of one shop must not oversell: one lock for each product. scripts/demo runs this.
store: ${REDIS_URL:-redis://127.0.0.1:6379}
rules:
  - method: com.acme.shop.Inventory#reserve
    name: stock
    key: sku
    wait: 30s
