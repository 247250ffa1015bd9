# Narrow these to your servers' addresses and ports.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: onceward-postgres-clients
spec:
  podSelector:
    matchLabels: { onceward/postgres-client: "true" }
  policyTypes: [Egress]
  egress:
    - ports: [{ port: 5432 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: onceward-redis-clients
spec:
  podSelector:
    matchLabels: { onceward/redis-client: "true" }
  policyTypes: [Egress]
  egress:
    - ports: [{ port: 6378, endPort: 6380 }]
