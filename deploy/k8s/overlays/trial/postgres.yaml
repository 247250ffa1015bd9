apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: onceward-postgres
spec:
  serviceName: onceward-postgres
  replicas: 1
  selector:
    matchLabels: { app.kubernetes.io/name: onceward-postgres }
  template:
    metadata:
      labels: { app.kubernetes.io/name: onceward-postgres }
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: postgres
          image: postgres:17
          args:
            - postgres
            - --ssl=on
            - --ssl_cert_file=/etc/onceward/tls/tls.crt
            - --ssl_key_file=/etc/onceward/tls/tls.key
            - --hba_file=/etc/onceward/postgres/pg_hba.conf
          env:
            - { name: PGDATA, value: /var/lib/postgresql/data/cluster }
            - { name: POSTGRES_USER, value: onceward }
            - name: POSTGRES_PASSWORD
              valueFrom:
                secretKeyRef: { name: onceward-postgres, key: password }
          ports: [{ name: postgres, containerPort: 5432 }]
          readinessProbe:
            exec: { command: [pg_isready, --host=127.0.0.1, --username=onceward] }
            periodSeconds: 2
          resources:
            requests: { cpu: 250m, memory: 512Mi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /var/lib/postgresql/data }
            - { name: run, mountPath: /var/run/postgresql }
            - { name: tmp, mountPath: /tmp }
            - { name: tls, mountPath: /etc/onceward/tls, readOnly: true }
            - { name: access, mountPath: /etc/onceward/postgres, readOnly: true }
      volumes:
        - { name: run, emptyDir: {} }
        - { name: tmp, emptyDir: {} }
        - name: tls
          secret: { secretName: onceward-postgres-tls, defaultMode: 288 }
        - name: access
          configMap: { name: onceward-postgres }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 10Gi }
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: onceward-postgres
data:
  pg_hba.conf: |
    local   all all     trust
    hostssl all all all scram-sha-256
---
apiVersion: v1
kind: Service
metadata:
  name: onceward-postgres
spec:
  clusterIP: None
  selector: { app.kubernetes.io/name: onceward-postgres }
  ports: [{ name: postgres, port: 5432 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: onceward-postgres
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: onceward-postgres }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: { onceward/postgres-client: "true" }
      ports: [{ port: 5432 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: onceward-postgres-clients
spec:
  podSelector:
    matchLabels: { onceward/postgres-client: "true" }
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector:
            matchLabels: { app.kubernetes.io/name: onceward-postgres }
      ports: [{ port: 5432 }]
