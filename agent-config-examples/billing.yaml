store: ${REDIS_URL:-redis://127.0.0.1:6379}
rules:
  # A double click or a client's retry must not charge twice. A payment that throws can be retried.
  - method: com.acme.app.Billing#pay
    name: payment
    key: orderId
    type: dedupe
    window: 10m
    message: This order is already being paid.

  # Both accounts or neither, with no deadlock when two transfers go opposite ways.
  - method: com.acme.app.Billing#transfer
    name: account
    each: [from, to]

  # Every node's scheduler calls this daily. The first runs it, and the others skip it.
  - method: com.acme.app.Billing#sendInvoices
    name: invoices
    type: once
    window: 23h
