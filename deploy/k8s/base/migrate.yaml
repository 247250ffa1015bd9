# The only pod with the owner's rights. The services wait for it, so everything can be applied at once.
apiVersion: batch/v1
kind: Job
metadata:
  name: onceward-migrate
spec:
  backoffLimit: 12
  # A Job cannot be changed, so it must be gone before the next version is applied.
  ttlSecondsAfterFinished: 60
  template:
    metadata:
      labels:
        app.kubernetes.io/name: onceward-migrate
        onceward/postgres-client: "true"
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: onceward
          image: onceward
          args: [migrate]
          env:
            - name: ONCEWARD_DATABASE_URL
              valueFrom:
                secretKeyRef: { name: onceward-owner-database, key: url }
            - name: ONCEWARD_JOURNAL_DATABASE_URL
              valueFrom:
                secretKeyRef: { name: onceward-journal-database, key: url }
            - name: ONCEWARD_LIFECYCLE_DATABASE_URL
              valueFrom:
                secretKeyRef: { name: onceward-lifecycle-database, key: url }
          resources:
            requests: { cpu: 100m, memory: 128Mi }
            limits: { memory: 512Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: database, mountPath: /etc/onceward/database, readOnly: true }
      volumes:
        - name: database
          secret:
            secretName: onceward-owner-database
            items: [{ key: ca.crt, path: ca.crt }]
