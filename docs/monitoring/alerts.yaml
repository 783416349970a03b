# Prometheus alert rules for Lockweave. List this file under rule_files.
groups:
  - name: lockweave
    rules:
      # A wait enters the histogram only when it ends; the gauge shows one that goes on.
      - alert: LockweaveSlowWait
        expr: |
          increase(lockweave_wait_seconds_count[5m])
            > ignoring (le) increase(lockweave_wait_seconds_bucket{le="5.0"}[5m]) + 0.5
          or lockweave_longest_wait_seconds > 5
        labels:
          severity: warning
        annotations:
          summary: A call on {{ $labels.instance }} waited over 5 s for the lock {{ $labels.rule }}. Run 'locks'.

      - alert: LockweaveLockLost
        expr: increase(lockweave_locks_lost_total[10m]) > 0
        labels:
          severity: critical
        annotations:
          summary: A call on {{ $labels.instance }} lost the lock {{ $labels.rule }}. Its log says why.

      # The counter shows an outage that began and ended between two scrapes.
      - alert: LockweaveStoreOutage
        expr: lockweave_store_up == 0 or increase(lockweave_store_outages_total[5m]) > 0
        labels:
          severity: critical
        annotations:
          summary: The lock store is or was unavailable to {{ $labels.instance }}.

      # Classes load on first use, so a rule may match some time after the start.
      - alert: LockweaveUnmatchedRule
        expr: lockweave_unmatched_rules > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The rule {{ $labels.rule }} matches no method on {{ $labels.instance }}. Run 'check'.

      - alert: LockweaveNodesDisagree
        expr: lockweave_disagreements > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: Another node keys a lock differently from {{ $labels.instance }}. Run 'nodes'.
