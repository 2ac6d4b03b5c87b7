apiVersion: apps/v1
kind: Deployment
metadata: {name: replicas}
spec:
  replicas: 3
  selector: {matchLabels: {app: replica}}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata: {labels: {app: replica}}
    spec:
      # Draining takes at most 10 s.
      terminationGracePeriodSeconds: 15
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app: replica}}
      containers:
        - name: conicast
          image: conicast
          ports: [{name: http, containerPort: 8080}]
          envFrom: [{configMapRef: {name: replicas}}]
          env:
            - name: CONICAST_VIEW_TOKEN
              valueFrom: {secretKeyRef: {name: conicast, key: view-token, optional: true}}
            - name: CONICAST_EDIT_TOKEN
              valueFrom: {secretKeyRef: {name: conicast, key: edit-token, optional: true}}
            - name: PASSWORD
              valueFrom: {secretKeyRef: {name: conicast, key: nats-password}}
            - name: CONICAST_NATS
              value: >-
                nats://conicast:$(PASSWORD)@nats-0.nats:4222,
                nats://conicast:$(PASSWORD)@nats-1.nats:4222,
                nats://conicast:$(PASSWORD)@nats-2.nats:4222
          # The CPU limit sets the number of workers.
          resources:
            requests: {cpu: "2", memory: 1Gi}
            limits: {cpu: "2", memory: 2Gi}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts: [{name: tmp, mountPath: /tmp}]
      volumes: [{name: tmp, emptyDir: {}}]
---
# Headless, so that HAProxy finds each replica.
apiVersion: v1
kind: Service
metadata: {name: replicas}
spec:
  clusterIP: None
  selector: {app: replica}
  ports: [{name: http, port: 8080}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: replicas}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {app: replica}}
