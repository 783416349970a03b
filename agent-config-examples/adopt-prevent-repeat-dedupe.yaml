# Makes @PreventRepeat(key, waitTime, leaseTime, message) do what its name promises: a repeat is
# turned away until leaseTime after the first call began. With no key, the arguments' contents count.
# These keys are the agent's own, so the old aspect stays on and goes on excluding old nodes.
# Once every node has the agent, add
#   replaces: com.acme.adopted.PreventRepeatAspect#around
store: ${REDIS_URL:-redis://127.0.0.1:6379}
rules:
  - annotation: com.acme.adopted.PreventRepeat
    type: dedupe
    key: "{key}"
    window: "{leaseTime}s"
    on-busy: {throw: com.acme.adopted.BusyException}
    message: "{message}"
