versioning.era-cached/client/violates:
  - {when: {received: {method: tools/list}}, add: [{received: {id: again, method: server/discover}}]}
versioning.initialize-error-names-versions/server/violates:
  gap:
    - {when: {received: {id: asked}}, set: {received.result: $absent, received.error: {code: -32601, message: Not found}}}
  conforms:
    - {when: {received: {id: asked}}, set: {received.result: $absent, received.error: {code: -32601, message: Use 2026-07-28}}}
