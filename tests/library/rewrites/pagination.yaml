pagination.missing-cursor-ends/client/violates:
  - {when: {received: {method: prompts/list}}, add: [{received: {id: again, method: prompts/list}}]}
