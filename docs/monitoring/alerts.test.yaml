# promtool test rules alerts.test.yaml
rule_files: [alerts.yaml]
evaluation_interval: 1m
tests:
  - name: one wait over 5 s among many quick ones
    interval: 1m
    input_series:
      - series: lockweave_wait_seconds_count{instance="a", rule="stock"}
        values: 0+1000x10 11001+1000x10
      - series: lockweave_wait_seconds_bucket{instance="a", rule="stock", le="5.0"}
        values: 0+1000x21
    alert_rule_test:
      - {eval_time: 10m, alertname: LockweaveSlowWait}
      - eval_time: 12m
        alertname: LockweaveSlowWait
        exp_alerts: &slow
          - exp_labels: {severity: warning, instance: a, rule: stock}
            exp_annotations: {summary: A call on a waited over 5 s for the lock stock. Run 'locks'.}
      - {eval_time: 20m, alertname: LockweaveSlowWait}

  - name: a wait that has not ended
    interval: 1m
    input_series:
      - series: lockweave_longest_wait_seconds{instance="a", rule="stock"}
        values: 0 4 64
    alert_rule_test:
      - {eval_time: 1m, alertname: LockweaveSlowWait}
      - {eval_time: 2m, alertname: LockweaveSlowWait, exp_alerts: *slow}

  - name: a lost lock
    interval: 1m
    input_series:
      - series: lockweave_locks_lost_total{instance="a", rule="stock"}
        values: 0x5 1x20
    alert_rule_test:
      - {eval_time: 5m, alertname: LockweaveLockLost}
      - eval_time: 6m
        alertname: LockweaveLockLost
        exp_alerts:
          - exp_labels: {severity: critical, instance: a, rule: stock}
            exp_annotations: {summary: A call on a lost the lock stock. Its log says why.}
      - {eval_time: 20m, alertname: LockweaveLockLost}

  - name: a long outage, and one between two scrapes
    interval: 1m
    input_series:
      - series: lockweave_store_up{instance="a"}
        values: 1x4 0x9 1x20
      - series: lockweave_store_outages_total{instance="a"}
        values: 0x4 1x19 2x10
    alert_rule_test:
      - {eval_time: 4m, alertname: LockweaveStoreOutage}
      - eval_time: 14m
        alertname: LockweaveStoreOutage
        exp_alerts: &outage
          - exp_labels: {severity: critical, instance: a}
            exp_annotations: {summary: The lock store is or was unavailable to a.}
      - {eval_time: 20m, alertname: LockweaveStoreOutage}
      - {eval_time: 26m, alertname: LockweaveStoreOutage, exp_alerts: *outage}

  - name: a rule that never matches, beside one whose class loads late
    interval: 1m
    input_series:
      - series: lockweave_unmatched_rules{instance="a", rule="typo"}
        values: 1x20
      - series: lockweave_unmatched_rules{instance="a", rule="lazy"}
        values: 1x9 0x10
    alert_rule_test:
      - {eval_time: 9m, alertname: LockweaveUnmatchedRule}
      - eval_time: 16m
        alertname: LockweaveUnmatchedRule
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, rule: typo}
            exp_annotations: {summary: The rule typo matches no method on a. Run 'check'.}

  - name: nodes that disagree
    interval: 1m
    input_series:
      - series: lockweave_disagreements{instance="a"}
        values: 0 0 1 1
    alert_rule_test:
      - {eval_time: 1m, alertname: LockweaveNodesDisagree}
      - eval_time: 3m
        alertname: LockweaveNodesDisagree
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations: {summary: Another node keys a lock differently from a. Run 'nodes'.}
