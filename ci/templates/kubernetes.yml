# Runs gpuvet once on each GPU node. Change the image, the claim, and the numbers of nodes and GPUs.
#   kubectl create -f kubernetes.yml
# The results go to a folder on the claim, named after the job. Read them with `gpuvet fleet FOLDER`.
apiVersion: batch/v1
kind: Job
metadata:
  # A new name for each survey, so that an old result cannot stand in for a node that sent nothing.
  generateName: gpuvet-
spec:
  completions: 4 # The number of nodes.
  parallelism: 4
  completionMode: Indexed
  backoffLimitPerIndex: 0 # One node's failure must not stop or repeat the others' runs.
  activeDeadlineSeconds: 14400
  template:
    metadata:
      labels:
        app: gpuvet
    spec:
      restartPolicy: Never
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels:
                  app: gpuvet
      tolerations:
        - key: nvidia.com/gpu
          operator: Exists
          effect: NoSchedule
      containers:
        - name: gpuvet
          image: registry.example.com/gpuvet:0.1.0
          args: [run, --require, "cuda:8", --out, "/results/$(SURVEY)/$(GPUVET_NODE)"]
          env:
            - name: GPUVET_NODE
              valueFrom:
                fieldRef:
                  fieldPath: spec.nodeName
            - name: SURVEY
              valueFrom:
                fieldRef:
                  fieldPath: metadata.labels['batch.kubernetes.io/job-name']
          resources:
            limits:
              nvidia.com/gpu: "8"
          volumeMounts:
            - name: results
              mountPath: /results
      volumes:
        - name: results
          persistentVolumeClaim:
            claimName: gpuvet-results # It must allow ReadWriteMany.
