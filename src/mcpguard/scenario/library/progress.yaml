- rule: progress.token-unique
  subject: client
  kind: violates
  title: The client gives two running requests the same progress token
  answers: {tools/call: hold}
  steps:
    - {start: {request: tools/call, params: {name: probe}, progress: true}, as: one}
    - &asked {await: {received: {method: tools/call}}, as: call}
    - {start: {request: tools/call, params: {name: probe}, progress: true}, as: two}
    - await: {received: {method: tools/call}}
  control-if: &token {received: {params: {_meta: {progressToken: $call.params._meta.progressToken}}}}
  gap-if: {order: [*token, *token]}
  hints: [send request, progress token]

- &down
  rule: progress.increases
  subject: server
  kind: permits
  title: The server sends progress that goes down
  vary: {second: {fault: 3, control: 7}}
  app: {on: {tools/call: [{progress: 5}, {progress: $second}]}}
  transports: [stdio]
  steps:
    - &call {call: {method: tools/call, params: {name: probe, _meta: {progressToken: t}}}}
  gap-if: &twice {order: [{received: {params: {progress: 5}}}, {received: {params: {progress: $second}}}]}
  hints: [progress notification, report progress]

- {<<: *down, transports: [http], app: {api: low, on: {tools/call: [{progress: 5}, {progress: $second}]}}}

- <<: *down
  name: equal
  title: The server sends the same progress twice
  vary: {second: {fault: 5, control: 7}}

- &delivered
  rule: progress.increases
  subject: client
  kind: tolerates
  title: Progress that goes down reaches the client's callback
  vary: {second: {fault: 3, control: 7}}
  answers: {tools/call: hold}
  steps:
    - &start {start: {request: tools/call, params: {name: probe}, progress: true}}
    - *asked
    - &five {send: {method: notifications/progress, params: {progressToken: $call.params._meta.progressToken, progress: 5}}}
    - send: {method: notifications/progress, params: {progressToken: $call.params._meta.progressToken, progress: $second}}
    - settle: true
    - &answer {send: {id: $call.id, result: {content: []}}}
  gap-if: {handled: {method: notifications/progress, params: {progress: $second}}}
  hints: [progress notification, progress callback, progress handler]

- rule: progress.known-token
  subject: server
  kind: violates
  title: The server reports progress on a request that gave no token
  transports: [stdio]
  vary: {meta: {fault: $absent, control: {progressToken: t}}}
  app: {on: {tools/call: [{progress: 5}]}}
  steps:
    - call: {method: tools/call, params: {name: probe, _meta: $meta}}
  gap-if: &reported {received: {method: notifications/progress}}
  hints: [report progress, progress token]

- rule: progress.known-token
  subject: server
  kind: permits
  title: The server sends progress for a token that no request gave
  transports: [stdio]
  vary: {token: {fault: other, control: t}}
  app: {on: {tools/call: [{notify: notifications/progress, params: {progressToken: $token, progress: 5}}]}}
  steps: [*call]
  gap-if: *reported
  hints: [progress notification, progress token]

- <<: *delivered
  rule: progress.known-token
  title: Progress for a token that the client never gave reaches a request's callback
  vary: {token: {fault: other, control: $call.params._meta.progressToken}}
  steps:
    - *start
    - *asked
    - send: {method: notifications/progress, params: {progressToken: $token, progress: 5}}
    - settle: true
    - *answer
  gap-if: &heard {handled: {method: notifications/progress}}

- rule: progress.stops-after-completion
  counts-as: progress.known-token
  subject: server
  kind: permits
  title: The server sends progress for a request that it has answered
  transports: [stdio]
  app: {on: {tools/call: [{wait: go}]}}
  steps:
    - {send: {method: tools/call, params: {name: probe, _meta: {progressToken: t}}}, as: work}
    - await: {handled: {}}
    - {do: {progress: 5}, only: control}
    - do: {release: go}
    - await: {received: {id: work}}
    - {do: {progress: 5}, only: fault}
  gap-if: *reported
  hints: [progress notification, report progress]

- <<: *delivered
  rule: progress.stops-after-completion
  counts-as: progress.known-token
  title: Progress that comes after the result reaches the request's callback
  transports: [stdio]
  vary: {}
  steps:
    - *start
    - *asked
    - {<<: *five, only: control}
    - settle: true
    - *answer
    - await: {returned: {as: tools/call}}
    - {<<: *five, only: fault}
  gap-if: *heard

- rule: progress.stops-after-completion
  subject: client
  kind: permits
  title: The client sends progress for a request that it has answered
  revisions: ["2025-11-25"]
  transports: [stdio]
  app: {on: {roots/list: [{wait: go}]}}
  steps:
    - {send: {method: roots/list, params: {_meta: {progressToken: t}}}, as: work}
    - await: {handled: {method: roots/list}}
    - {do: &report {notify: notifications/progress, params: {progressToken: t, progress: 5}}, only: control}
    - do: {release: go}
    - await: {received: {id: work}}
    - {do: *report, only: fault}
  gap-if: *reported
  hints: [progress notification, send notification]
