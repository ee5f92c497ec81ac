---
health_enabled: true
health_fatal_xids: [46, 48, 62, 64, 74, 79, 95, 110, 119, 120, 136, 140, 143, 144, 145, 146, 147, 148, 149, 150, 154, 155, 156, 158]
health_timeout_seconds: 30
health_metrics_folder: /var/lib/prometheus/node-exporter
health_bandwidth_test: false
health_bandwidth_percent: 70
health_slowdown_seconds: 300
health_mounts: []
health_skipped_checks: []
health_requeue: false
health_repair: false
health_repair_percent: 10
health_webhook: ""
health_webhook_format: json
health_mail_to: ""
health_mail_server: localhost
