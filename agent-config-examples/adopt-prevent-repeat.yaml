# Takes over from the aspect behind
#   @PreventRepeat(key, waitTime = 3, leaseTime = 10, message)
# exactly. Like that aspect it only stops overlap: a repeat that comes after the first call runs.
# adopt-prevent-repeat-dedupe.yaml turns such repeats away.
store: ${REDIS_URL:-redis://127.0.0.1:6379}
rules:
  - annotation: com.acme.adopted.PreventRepeat
    replaces: com.acme.adopted.PreventRepeatAspect#around
    exact-key: >-
      prevent:{className}:{methodName}:{
        blank(key) ? eval('java.util.Arrays.hashCode(args)') : spel(key)}
    wait: "{duration(waitTime, 'SECONDS')}"
    lease: "{duration(leaseTime, 'SECONDS')}"
    on-busy: {throw: com.acme.adopted.BusyException}
    message: "{message}"
