progress.token-unique/client/violates:
  - {when: {received: {method: tools/call}}, set: {received.params._meta.progressToken: only}}
