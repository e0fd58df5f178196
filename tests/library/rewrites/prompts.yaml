prompts.capability/server/violates:
  - {when: {received: {result: {capabilities: $any}}}, set: {received.result.capabilities.prompts: $absent}}

prompts.list-answered/server/violates:
  - when: {received: {id: list}}
    set: {received.result: $absent, received.error: {code: -32601, message: Method not found}}

# A server that stops listing what has been used
prompts.list-stable/server/violates:
  - {when: {received: {id: again}}, set: {received.result.prompts: []}}

prompts.list-changed/server/violates:
  - {when: {received: {method: notifications/prompts/list_changed}}, drop: true}
