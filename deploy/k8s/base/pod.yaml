# Merged into each service's Deployment.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: every-service
spec:
  # Time for clients to look the name up again and find a new replica, before the next old one goes.
  minReadySeconds: 10
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  template:
    metadata:
      labels: { onceward/service: "true" }
    spec:
      automountServiceAccountToken: false
      # Kubernetes would add variables that begin with ONCEWARD_, as settings do.
      enableServiceLinks: false
      # The pause below, then ONCEWARD_DRAIN, and 20 seconds to close.
      terminationGracePeriodSeconds: 90
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: onceward
          image: onceward
          ports:
            - { name: https, containerPort: 7420 }
            - { name: grpc, containerPort: 7421 }
            - { name: monitor, containerPort: 7422 }
          startupProbe:
            httpGet: { path: /livez, port: monitor, scheme: HTTPS }
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /livez, port: monitor, scheme: HTTPS }
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: monitor, scheme: HTTPS }
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 3
          lifecycle:
            # It goes on serving until its address has left DNS.
            preStop:
              sleep: { seconds: 10 }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: key, mountPath: /etc/onceward/home, readOnly: true }
            - { name: tls, mountPath: /etc/onceward/tls, readOnly: true }
