# Takes over from the Redisson aspect behind
#   @RLock(prefix, expr, waitTime = 0, leaseTime = 30000, unit = MILLISECONDS, errorMessage)
# on the same keys, so that nodes with and without the agent exclude each other.
store: ${REDIS_URL:-redis://127.0.0.1:6379}
user: com.acme.adopted.Security.currentUserId()
rules:
  - annotation: com.acme.adopted.RLock
    replaces: com.acme.adopted.RLockAspect#around
    exact-key: >-
      REDISSON_LOCK:{blank(prefix) ? 'DEFAULT' : prefix}:{
        expr.startsWith('#') ? spel(expr)
        : blank(expr) ? className + '.' + methodName + ':' + user
        : expr}
    wait: "{duration(waitTime, unit)}"
    lease: "{duration(leaseTime, unit)}"
    on-busy: {throw: com.acme.adopted.BusyException}
    message: "{errorMessage}"
