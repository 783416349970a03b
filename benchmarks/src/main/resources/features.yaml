store: local
log: {level: error}
defaults: {wait: 0}
rules:
  - {method: com.acme.bench.FeatureCalls#method, key: order.id}
  - {method: com.acme.bench.FeatureCalls$Handler#handle, key: order.id}
  - {method: com.acme.bench.FeatureCalls#suspending, key: order.id}
  - {method: com.acme.bench.FeatureCalls#future, key: order.id}
  - {method: com.acme.bench.FeatureCalls#mono, key: order.id}
  - {method: com.acme.bench.FeatureCalls#checkedKey, key: "order.id + '-' + order.ids.size()"}
  - {method: com.acme.bench.FeatureCalls#scriptKey, key: {mvel: "order.id + '-' + order.ids.size()"}}
  - method: com.acme.bench.FeatureCalls#scriptWithLoop
    key: {mvel: "length = 0; foreach (id : order.ids) { length += id.length() }; length"}
  - {method: com.acme.bench.FeatureCalls#headerKey, key: "http.header('X-Order')"}
