- rule: progress.increases
  subject: server
  kind: permits
  title: The server sends progress that goes down
  vary: {second: {fault: 3, control: 7}}
  app:
    on: {tools/call: [{progress: 5}, {progress: $second}]}
  steps:
    - call: {method: tools/call, params: {name: probe, _meta: {progressToken: t}}}
  gap-if: {received: {method: notifications/progress, params: {progress: $second}}}

- rule: progress.increases
  subject: client
  kind: tolerates
  title: Progress that goes down reaches the client's callback
  vary: {second: {fault: 3, control: 7}}
  answers: {tools/call: hold}
  steps:
    - start: {request: tools/call, params: {name: probe}, progress: true}
    - {await: {received: {method: tools/call}}, as: call}
    - send: {method: notifications/progress, params: {progressToken: $call.params._meta.progressToken, progress: 5}}
    - send: {method: notifications/progress, params: {progressToken: $call.params._meta.progressToken, progress: $second}}
    - settle: true
    - send: {id: $call.id, result: {content: []}}
  gap-if: {handled: {method: notifications/progress, params: {progress: $second}}}
