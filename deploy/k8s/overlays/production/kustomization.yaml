# For a managed Postgres with a synchronous standby, and a managed Redis or none.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: onceward
resources:
  - ../../base
  - stores.yaml
images:
  # Where you pushed the image that the Dockerfile builds.
  - { name: onceward, newName: registry.example.com/onceward, newTag: 0.1.0 }
patches:
  - target: { kind: HorizontalPodAutoscaler, name: onceward-admission }
    patch: |
      - { op: replace, path: /spec/minReplicas, value: 3 }
  - target: { kind: Deployment, labelSelector: onceward/service=true }
    path: zones.yaml
configMapGenerator:
  - name: onceward-settings
    behavior: merge
    literals:
      # Failing over to a standby that lags can lose a start, and so repeat an effect.
      # Set this to false only where the provider replicates synchronously beneath Postgres.
      - ONCEWARD_SYNCHRONOUS_STANDBY=true
