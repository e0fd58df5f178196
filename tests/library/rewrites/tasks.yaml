tasks.capability/client/violates:
  - {when: {received: {method: initialize}}, set: {received.params.capabilities.tasks: $absent}}

# A client that makes a plain call where the server has no tasks
tasks.tool-needs-capability/client/permits:
  - when: {received: {method: tools/call}}
    if: {sent: {result: {capabilities: {tasks: {requests: {tools: {call: $absent}}}}}}}
    set: {received.params.task: $absent}

tasks.required-error/server/violates:
  - when: {received: {id: plain, result: {isError: true}}}
    set: &not-found {received.result: $absent, received.error: {code: -32601, message: Method not found}}

tasks.forbidden-error/server/violates:
  - {when: {received: {id: made, result: {$not: {task: $any}}}}, set: *not-found}

# A client that shows the status of the latest notification
tasks.status-notification-optional/client/violates:
  - when: {returned: {as: tasks/get}}
    if: {not: {sent: {method: notifications/tasks/status}}}
    set: {returned.value.status: working}

tasks.id-from-receiver/server/violates:
  - {when: &new {received: {result: {task: $any}}}, set: {received.result.task.taskId: chosen}}

tasks.id-unique/server/violates: &counter
  - {when: *new, set: {received.result.task.taskId: task-1}}
tasks.id-unguessable/server/violates: *counter

tasks.starts-working/server/violates:
  - {when: *new, set: {received.result.task.status: completed}}

tasks.terminal-is-final/server/violates:
  - {when: &state {received: {id: state}}, set: {received.result.status: cancelled}}

tasks.cancel-terminal-error/server/violates:
  - {when: {received: {id: cancel}}, set: {received.error.code: -32600}}

tasks.input-required-status/server/violates:
  - {when: *state, set: {received.result.status: working}}

tasks.input-request-related/server/violates:
  - {when: {received: {method: elicitation/create}}, set: {received.params._meta: $absent}}

tasks.leaves-input-required/server/violates:
  - {when: {received: {id: later}}, set: {received.result.status: input_required}}

tasks.created-at/server/violates:
  - {when: *state, set: {received.result.createdAt: 1767225600}}

tasks.last-updated-at/server/violates:
  - {when: *state, set: {received.result.lastUpdatedAt: $absent}}

tasks.create-result/server/violates:
  - {when: *new, set: {received.result: $it.result.task}}

tasks.create-promptly/server/violates:
  - {when: *new, drop: true}
  - {when: {finished: {method: tools/call}}, add: [{received: {jsonrpc: "2.0", id: made, result: {task: {status: working}}}}]}

# Servers that let a tool's protocol error through, and keep it for tasks/result or do not
tasks.result-same-error/server/violates:
  gap:
    - when: {received: {id: plain, result: {isError: true}}}
      set: &error {received.result: $absent, received.error: {code: -32602, message: broken}}
  conforms:
    - {when: {received: {result: {isError: true}}}, set: *error}

tasks.related-metadata/client/violates:
  - when: {received: {id: asked}}
    set: {received.result._meta: {io.modelcontextprotocol/related-task: {taskId: first}}}

tasks.result-related-metadata/server/violates:
  - {when: {received: {id: outcome}}, set: {received.result._meta: $absent}}

tasks.list-next-cursor/server/violates:
  - {when: &list {received: {id: list}}, set: {received.result.nextCursor: $absent}}

# A server that lists only the tasks that are still working
tasks.list-complete/server/violates:
  - {when: *list, set: {received.result.tasks: []}}

tasks.cancel-sets-status/server/violates:
  - {when: {received: {id: cancel}}, set: {received.result.status: working}}

tasks.cancelled-stays/server/violates:
  - {when: {received: {id: state}}, if: {finished: {method: tools/call}}, set: {received.result.status: completed}}
