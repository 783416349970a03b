# Takes over from the aspect behind @Lockable("name"), whose key is "lock:", the name, and each
# argument that is marked @LockKey, with colons between them.
store: ${REDIS_URL:-redis://127.0.0.1:6379}
rules:
  - annotation: com.acme.adopted.Lockable
    replaces: com.acme.adopted.LockableAspect#around
    exact-key: "lock:{value}:{join(':', annotated('LockKey'))}"
    wait: 0
    lease: 10m
    on-busy: {throw: com.acme.adopted.BusyException}
    message: Try again
