# Apart from the overlays: the Secrets need it first, and deleting an overlay should not delete them.
apiVersion: v1
kind: Namespace
metadata:
  name: onceward
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
