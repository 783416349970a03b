# Takes over from the aspect behind @RedisLock(name, keys), whose key is the name and the values of
# the SpEL in keys, with nothing between them. It does not wait, and its lease is renewed.
store: ${REDIS_URL:-redis://127.0.0.1:6379}
rules:
  - annotation: com.acme.adopted.RedisLock
    replaces: com.acme.adopted.RedisLockAspect#around
    exact-key: "{name}{join('', spel(keys))}"
    wait: 0
    on-busy: {throw: com.acme.adopted.BusyException}
