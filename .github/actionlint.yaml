self-hosted-runner:
  labels: [oneview]
