# pod.yaml adds what all five services share.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: onceward-lifecycle
  labels: { onceward/service: "true" }
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/name: onceward-lifecycle }
  template:
    metadata:
      labels:
        app.kubernetes.io/name: onceward-lifecycle
        onceward/postgres-client: "true"
        onceward/redis-client: "true"
    spec:
      containers:
        - name: onceward
          args: [serve, lifecycle, --json]
          env:
            - name: ONCEWARD_DATABASE_URL
              valueFrom:
                secretKeyRef: { name: onceward-lifecycle-database, key: url }
            - name: ONCEWARD_REDIS_URL
              valueFrom:
                secretKeyRef: { name: onceward-redis, key: url }
          envFrom:
            - configMapRef: { name: onceward-settings }
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 1Gi }
          volumeMounts:
            - { name: database, mountPath: /etc/onceward/database, readOnly: true }
      volumes:
        - name: key
          secret:
            secretName: onceward-lifecycle-key
            defaultMode: 288 # 0440
            items:
              - { key: lifecycle.json, path: services/lifecycle.json }
              - { key: genesis.json, path: genesis.json }
        - name: tls
          secret: { secretName: onceward-lifecycle-tls, defaultMode: 288 }
        - name: database
          secret:
            secretName: onceward-lifecycle-database
            items: [{ key: ca.crt, path: ca.crt }]
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: onceward-lifecycle }
---
apiVersion: v1
kind: Service
metadata:
  name: onceward-lifecycle
spec:
  # Headless: a client sees every ready replica, and spreads its calls over them.
  clusterIP: None
  selector: { app.kubernetes.io/name: onceward-lifecycle }
  ports:
    - { name: https, port: 7420, targetPort: https }
    - { name: grpc, port: 7421, targetPort: grpc }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: onceward-lifecycle
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: onceward-lifecycle }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: onceward-lifecycle
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: onceward-lifecycle }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/name
                operator: In
                values: [onceward-admission, onceward-reconciler, onceward-gateway]
      ports: [{ port: 7421 }]
    - from:
        - namespaceSelector: {}
          podSelector:
            matchLabels: { onceward/operator: "true" }
      ports: [{ port: 7420 }, { port: 7421 }]
  egress:
    - to:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/name
                operator: In
                values: [onceward-admission, onceward-journal, onceward-reconciler, onceward-gateway]
      ports: [{ port: 7421 }]
