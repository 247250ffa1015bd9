apiVersion: apps/v1
kind: Deployment
metadata:
  name: onceward-redis
spec:
  replicas: 1
  selector:
    matchLabels: { app.kubernetes.io/name: onceward-redis }
  template:
    metadata:
      labels: { app.kubernetes.io/name: onceward-redis }
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: redis
          image: redis:7
          # Redis only saves work, so it keeps nothing on disk.
          args:
            - redis-server
            - /etc/onceward/redis/redis.conf
            - --port
            - "0"
            - --tls-port
            - "6379"
            - --tls-cert-file
            - /etc/onceward/tls/tls.crt
            - --tls-key-file
            - /etc/onceward/tls/tls.key
            - --tls-auth-clients
            - "no"
            - --save
            - ""
            - --maxmemory
            - 64mb
            - --maxmemory-policy
            - allkeys-lru
          ports: [{ name: redis, containerPort: 6379 }]
          readinessProbe:
            tcpSocket: { port: redis }
          resources:
            requests: { cpu: 50m, memory: 64Mi }
            limits: { memory: 128Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tls, mountPath: /etc/onceward/tls, readOnly: true }
            - { name: password, mountPath: /etc/onceward/redis, readOnly: true }
      volumes:
        - name: tls
          secret: { secretName: onceward-redis-tls, defaultMode: 288 }
        - name: password
          secret: { secretName: onceward-redis, defaultMode: 288 }
---
apiVersion: v1
kind: Service
metadata:
  name: onceward-redis
spec:
  clusterIP: None
  selector: { app.kubernetes.io/name: onceward-redis }
  ports: [{ name: redis, port: 6379 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: onceward-redis
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: onceward-redis }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: { onceward/redis-client: "true" }
      ports: [{ port: 6379 }]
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
    - to:
        - podSelector:
            matchLabels: { app.kubernetes.io/name: onceward-redis }
      ports: [{ port: 6379 }]
