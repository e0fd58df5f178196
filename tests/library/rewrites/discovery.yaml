discovery.implemented/server/violates:
  - {when: {received: {id: asked}}, set: {received.result: $absent, received.error: {code: -32601, message: Not found}}}
discovery.probe-first/client/violates:
  - {when: {received: {method: server/discover}}, set: {received.method: initialize}}
