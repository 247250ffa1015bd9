# Merge this into your Prometheus's configuration, and label its namespace onceward/monitoring=true.
rule_files:
  - alerts.yaml
scrape_configs:
  - job_name: onceward
    scheme: https
    tls_config:
      # deployment/ca.crt in the home where `onceward secrets host` ran.
      ca_file: onceward-ca.crt
      server_name: onceward-monitor
    kubernetes_sd_configs:
      - role: pod
        namespaces: { names: [onceward] }
    relabel_configs:
      - source_labels: [__meta_kubernetes_pod_container_port_name]
        regex: monitor
        action: keep
      - source_labels: [__meta_kubernetes_pod_label_app_kubernetes_io_name]
        regex: onceward-(.*)
        target_label: service
      - source_labels: [__meta_kubernetes_namespace]
        target_label: namespace
      - source_labels: [__meta_kubernetes_pod_name]
        target_label: instance
