mrtr.retry-not-assumed/server/violates:
  - {when: {received: {id: next}}, drop: true}
mrtr.inputs-before-retry/client/violates:
  - {when: &retry {received: {params: {inputResponses: $any}}}, set: {received.params.inputResponses.what: $absent}}
mrtr.state-not-invented/client/violates:
  - {when: *retry, set: {received.params.requestState: first}}
mrtr.retry-new-id/client/violates:
  - {when: {received: {method: tools/call}}, set: {received.id: 1}}
mrtr.inputs-not-shared/client/violates:
  - {when: {received: {method: prompts/get}}, set: {received.params.requestState: state}}
