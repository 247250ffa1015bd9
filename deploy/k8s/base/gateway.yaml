# pod.yaml adds what all five services share.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: onceward-gateway
  labels: { onceward/service: "true" }
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: onceward-gateway }
  template:
    metadata:
      labels:
        app.kubernetes.io/name: onceward-gateway
    spec:
      containers:
        - name: onceward
          args: [serve, gateway, --json]
          envFrom:
            - configMapRef: { name: onceward-settings }
            # ONCEWARD_APPROVAL_WEBHOOK, since such a URL often holds a secret.
            - secretRef: { name: onceward-webhook, optional: true }
          resources:
            requests: { cpu: 250m, memory: 256Mi }
            limits: { memory: 1Gi }
      volumes:
        - name: key
          secret:
            secretName: onceward-gateway-key
            defaultMode: 288 # 0440
            items:
              - { key: gateway.json, path: services/gateway.json }
        - name: tls
          secret: { secretName: onceward-gateway-tls, defaultMode: 288 }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: onceward-gateway }
---
apiVersion: v1
kind: Service
metadata:
  name: onceward-gateway
spec:
  # Headless: a client sees every ready replica, and spreads its calls over them.
  clusterIP: None
  selector: { app.kubernetes.io/name: onceward-gateway }
  ports:
    - { name: https, port: 7420, targetPort: https }
    - { name: grpc, port: 7421, targetPort: grpc }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: onceward-gateway
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: onceward-gateway }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: onceward-gateway
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: onceward-gateway }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector: {}
          podSelector:
            matchLabels: { onceward/caller: "true" }
      ports: [{ port: 7420 }, { port: 7421 }]
    - from:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/name
                operator: In
                values: [onceward-lifecycle]
      ports: [{ port: 7421 }]
  egress:
    - to:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/name
                operator: In
                values: [onceward-admission, onceward-journal, onceward-lifecycle]
      ports: [{ port: 7421 }]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: onceward-gateway
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: onceward-gateway }
  minReplicas: 2
  maxReplicas: 6
  metrics:
    # A replica runs on one thread, so its limit is one core whatever it requests.
    - type: Resource
      resource:
        name: cpu
        target: { type: AverageValue, averageValue: 600m }
