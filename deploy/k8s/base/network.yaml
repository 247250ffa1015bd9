# Closes every pod of the host to all but DNS. Each other policy opens one path.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: onceward-closed
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/part-of: onceward }
  policyTypes: [Ingress, Egress]
  egress:
    - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
---
# Metrics name what is installed, so only a namespace with this label reads them. Traces go there too.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: onceward-monitoring
spec:
  podSelector:
    matchLabels: { onceward/service: "true" }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: { onceward/monitoring: "true" }
      ports: [{ port: 7422 }]
  egress:
    - to:
        - namespaceSelector:
            matchLabels: { onceward/monitoring: "true" }
      ports: [{ port: 4318 }]
