prefix: ${PREFIX:-lockweave}
rules:
  - method: com.acme.depot.Warehouse#reserve
    name: stock
    key: ${STOCK_KEY:-sku}
    wait: forever
    warn-wait: 200ms
    warn-hold: 200ms
    on-lost: throw
  - method: com.acme.depot.Warehouse#debit
    name: account
    key: account
    wait: ${DEBIT_WAIT:-0}
    warn-hold: 1h
  - method: com.acme.depot.Ledger#credit
    name: account
    key: account
  - method: com.acme.depot.Warehouse#refund
    name: refund
    key: order
    mode: ${REFUND_MODE:-observe}
  - method: com.acme.depot.Warehouse#reserveAll
    name: stock
    each: skus
    warn-hold: 200ms
  - method: com.acme.depot.Warehouse#restock
    name: restock
    key: sku
    wait: 0
    on-busy: skip
  - method: com.acme.depot.Warehouse#export
    name: export
    key: report
    warn-hold: 200ms
  - method: com.acme.depot.Returns#*
    name: returns
    key: order
    mode: observe
  - method: com.acme.depot.Loft#clear
    name: "loft \"<b>\\"
