# Prometheus alert rules for one installation, scraped as the job "surtido". docs/monitoring.md explains them.
groups:
  - name: surtido
    rules:
      - alert: SurtidoProcessDown
        expr: up{job="surtido"} == 0 or absent(up{job="surtido"})
        for: 1m
        labels: { severity: critical }
        annotations: { summary: "Surtido doesn't answer at {{ $labels.instance }}. Start it again." }

      - alert: SurtidoDatabaseDown
        expr: surtido_database_up == 0
        for: 30s
        labels: { severity: critical }
        annotations: { summary: "{{ $labels.instance }} can't read PostgreSQL, so it takes no orders. Start PostgreSQL, or fail over." }

      - alert: SurtidoRedisDown
        expr: surtido_redis_up == 0
        for: 2m
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.instance }} can't reach Redis. Everything goes on, more slowly." }

      - alert: SurtidoNoWorker
        expr: max by (work) (surtido_workers) == 0
        for: 30s
        labels: { severity: critical }
        annotations: { summary: "No live process does the work {{ $labels.work }}. Start one with that role." }

      - alert: SurtidoPromiseBroken
        expr: max by (measure) (surtido_recent_worst_seconds) > max by (measure) (surtido_promised_seconds)
        labels: { severity: critical }
        annotations: { summary: "{{ $labels.measure }} took {{ $value | humanizeDuration }}, longer than promised." }

      - alert: SurtidoSecurityBehind
        expr: max by (work) (surtido_outbox_oldest_seconds{work=~"verify|judge|notice"}) > 5
        for: 30s
        labels: { severity: critical }
        annotations: { summary: "The work {{ $labels.work }} has waited {{ $value | humanizeDuration }}, so alerts are late." }

      # With no logistics receiver, ready orders stay queued on purpose, and have no worker.
      - alert: SurtidoWorkWaiting
        expr: max by (work) (surtido_outbox_oldest_seconds{work!~"import|release|react"}) > 120 and on (work) surtido_workers > 0
        for: 2m
        labels: { severity: warning }
        annotations: { summary: "The work {{ $labels.work }} has waited {{ $value | humanizeDuration }}. Check the system that it calls." }

      - alert: SurtidoReversalPending
        expr: max(surtido_reversals_pending) > 0
        for: 1m
        labels: { severity: critical }
        annotations: { summary: "A write could not be undone. Settle it in the security console." }

      - alert: SurtidoSecurityAlertUnattended
        expr: max(surtido_security_alerts_unacknowledged) > 0
        for: 15m
        labels: { severity: warning }
        annotations: { summary: "Nobody has acknowledged an alert in the security console." }

      - alert: SurtidoInboxUnattended
        expr: max(surtido_inbox_oldest_seconds) > 4 * 3600
        labels: { severity: warning }
        annotations: { summary: "An order has been in the inbox for {{ $value | humanizeDuration }}." }

      - alert: SurtidoRequestsFailing
        expr: sum(rate(surtido_http_requests_total{status=~"5.."}[5m])) / sum(rate(surtido_http_requests_total[5m])) > 0.01
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "{{ $value | humanizePercentage }} of requests fail. The log says why, unless it is overload." }
