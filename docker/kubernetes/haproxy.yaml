apiVersion: apps/v1
kind: Deployment
metadata: {name: haproxy}
spec:
  replicas: 2
  selector: {matchLabels: {app: haproxy}}
  template:
    metadata: {labels: {app: haproxy}}
    spec:
      # Streams never end by themselves. Those left are cut, and reconnect through the other pod.
      terminationGracePeriodSeconds: 15
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 99
        runAsGroup: 99
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app: haproxy}}
      containers:
        - name: haproxy
          image: haproxy:3.0-alpine
          ports: [{name: http, containerPort: 8080}]
          env:
            - name: NAMESPACE
              valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
            - name: REPLICAS
              value: replicas.$(NAMESPACE).svc.cluster.local
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {memory: 2Gi}
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            tcpSocket: {port: http}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts: [{name: config, mountPath: /usr/local/etc/haproxy, readOnly: true}]
      volumes: [{name: config, configMap: {name: haproxy}}]
---
apiVersion: v1
kind: Service
metadata: {name: viewers}
spec:
  type: LoadBalancer
  # Keeps viewers' own addresses, for the limit on each.
  externalTrafficPolicy: Local
  selector: {app: haproxy}
  ports: [{name: http, port: 80, targetPort: http}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: haproxy}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {app: haproxy}}
