# The provider of examples/echo. Copy this folder for your own.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: onceward
resources:
  - echo.yaml
images:
  - { name: onceward, newTag: 0.1.0 }
