# One replica of everything, with its own Postgres and Redis. Postgres has no standby and no backup.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: onceward
resources:
  - ../../base
  - postgres.yaml
  - redis.yaml
images:
  - { name: onceward, newTag: 0.1.0 }
replicas:
  - { name: onceward-journal, count: 1 }
  - { name: onceward-lifecycle, count: 1 }
  - { name: onceward-reconciler, count: 1 }
patches:
  - target: { kind: HorizontalPodAutoscaler }
    patch: |
      - { op: replace, path: /spec/minReplicas, value: 1 }
configMapGenerator:
  - name: onceward-settings
    behavior: merge
    literals:
      # The host's own authority signed Redis's certificate.
      - NODE_EXTRA_CA_CERTS=/etc/onceward/tls/ca.crt
      # These fit the volume in postgres.yaml.
      - ONCEWARD_RECORD_BUDGET=4GiB
      - ONCEWARD_RESULT_BUDGET=512MiB
      - ONCEWARD_EVIDENCE_BUDGET=1GiB
