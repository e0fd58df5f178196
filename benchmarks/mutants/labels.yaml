version: 1
labels: {}
