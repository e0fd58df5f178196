timeouts.cancels/client/violates:
  - {when: {ended: {}}, drop: true}
timeouts.per-request/client/violates:
  - {when: {raised: {as: tools/call}}, drop: true}
