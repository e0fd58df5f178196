completion.capability/server/violates:
  - {when: {received: {result: {capabilities: $any}}}, set: {received.result.capabilities.completions: $absent}}
completion.unsupported-error/server/violates:
  - {when: {received: {id: asked}}, set: {received.error.code: -32603}}
