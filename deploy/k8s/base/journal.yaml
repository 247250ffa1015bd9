# pod.yaml adds what all five services share.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: onceward-journal
  labels: { onceward/service: "true" }
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/name: onceward-journal }
  template:
    metadata:
      labels:
        app.kubernetes.io/name: onceward-journal
        onceward/postgres-client: "true"
    spec:
      containers:
        - name: onceward
          args: [serve, journal, --json]
          env:
            - name: ONCEWARD_DATABASE_URL
              valueFrom:
                secretKeyRef: { name: onceward-journal-database, key: url }
          envFrom:
            - configMapRef: { name: onceward-settings }
          resources:
            requests: { cpu: 250m, memory: 256Mi }
            limits: { memory: 512Mi }
          volumeMounts:
            - { name: database, mountPath: /etc/onceward/database, readOnly: true }
      volumes:
        - name: key
          secret:
            secretName: onceward-journal-key
            defaultMode: 288 # 0440
            items:
              - { key: journal.json, path: services/journal.json }
        - name: tls
          secret: { secretName: onceward-journal-tls, defaultMode: 288 }
        - name: database
          secret:
            secretName: onceward-journal-database
            items: [{ key: ca.crt, path: ca.crt }]
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: onceward-journal }
---
apiVersion: v1
kind: Service
metadata:
  name: onceward-journal
spec:
  # Headless: a client sees every ready replica, and spreads its calls over them.
  clusterIP: None
  selector: { app.kubernetes.io/name: onceward-journal }
  ports:
    - { name: https, port: 7420, targetPort: https }
    - { name: grpc, port: 7421, targetPort: grpc }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: onceward-journal
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: onceward-journal }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: onceward-journal
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: onceward-journal }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/name
                operator: In
                values: [onceward-admission, onceward-lifecycle, onceward-reconciler, onceward-gateway]
      ports: [{ port: 7421 }]
