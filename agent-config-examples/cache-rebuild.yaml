# Any number of calls read a region's prices at once; a rebuild waits for them, and then runs alone.
store: ${REDIS_URL:-redis://127.0.0.1:6379}
rules:
  - method: com.acme.app.Catalog#price
    name: catalog
    key: region
    type: read
  - method: com.acme.app.Catalog#rebuild
    name: catalog
    key: region
    type: write
    wait: 1m
