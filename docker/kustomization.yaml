# One world on three replicas, behind HAProxy. docs/scaling.md explains it, and makes the secret that it needs.
#   kubectl apply -k docker
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: conicast

resources:
  - kubernetes/haproxy.yaml
  - kubernetes/nats.yaml
  - kubernetes/replicas.yaml

# Name the registry to which you pushed the image.
images:
  - {name: conicast, newName: registry.example/conicast, newTag: latest}

configMapGenerator:
  - name: haproxy
    files: [haproxy.cfg]
  - name: nats
    files: [nats.conf]
  - name: replicas
    literals:
      - CONICAST_WORLD=/usr/share/conicast/courtyard.yaml
      - CONICAST_NATS_WORLD=world
      # The address that viewers open, if it has a name.
      - CONICAST_PUBLIC_URL=
      # Narrow this to your cluster's range for pods.
      - CONICAST_TRUSTED_PROXY=10.0.0.0/8
