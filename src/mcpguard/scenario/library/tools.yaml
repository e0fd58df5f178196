- &undeclared
  rule: tools.capability
  subject: server
  kind: violates
  title: The server lists tools without having declared the tools capability
  needs: nothing
  revisions: ["2025-11-25"]
  steps:
    - &list {call: {method: tools/list}, as: list}
  control-if: {received: {id: list}}
  gap-if:
    all:
      - received: {id: list, result: {tools: {$has: $any}}}
      - received: {result: {capabilities: {tools: $absent}}}
  hints: [capabilities, tools]

- {<<: *undeclared, revisions: ["2026-07-28"], steps: [&discover {call: {method: server/discover}}, *list]}

# Any other error may be a passing failure, or a refusal of this caller.
- rule: tools.list-answered
  subject: server
  kind: violates
  title: The server declares tools, and does not know tools/list
  needs: nothing
  capability: tools
  steps: [*discover, *list]
  control-if: {received: {result: {capabilities: {tools: $any}}}}
  gap-if: {received: {id: list, error: {code: -32601}}}
  hints: [list tools, handler, capabilities]

# A running server may change its list at any time, so only a puppet can show these two.
- &stable
  rule: tools.list-stable
  subject: server
  kind: violates
  title: A call that changes nothing changes which tools are listed
  app: {tools: [{name: probe}, {name: zebra}, {name: apple}]}
  steps:
    - *list
    - &call {call: {method: tools/call, params: {name: probe}}, as: call}
    - {call: {method: tools/list}, as: again}
  control-if:
    all:
      - received: {id: list, result: {tools: [$any, $any, $any]}}
      - received: {id: call, result: $any}
  gap-if: {not: &three-again {received: {id: again, result: {tools: [$any, $any, $any]}}}}
  hints: [list tools, registered]

- <<: *stable
  rule: tools.list-order
  title: The server lists the same tools in another order
  gap-if: {all: [*three-again, {not: {received: {id: again, result: {tools: $list.result.tools}}}}]}

- rule: tools.list-changed
  subject: server
  kind: violates
  title: The server declared listChanged, and does not announce a tool that is added
  revisions: ["2025-11-25"]
  transports: [stdio]
  steps:
    - *call
    - do: {add: {name: added}}
  skip-if: {received: {id: initialize, result: {capabilities: {tools: {listChanged: {$not: true}}}}}}
  skip-reason: the server does not declare listChanged
  control-if: {returned: {as: add}}
  gap-if: {not: &changed {received: {method: notifications/tools/list_changed}}}
  hints: [register tool, add tool, list changed]

# Without a lasting connection, the SDKs have the application publish a change.
- rule: tools.list-changed
  subject: server
  kind: violates
  title: A change of the tools that the application announces does not reach a subscription
  revisions: ["2026-07-28"]
  app: {capabilities: {tools: {listChanged: true}}, on: {tools/call: [{notify: notifications/tools/list_changed}]}}
  steps:
    - send: {method: subscriptions/listen, params: {notifications: {toolsListChanged: true}}}
    - await: {received: {method: notifications/subscriptions/acknowledged}}
    - *call
    - {await: *changed, within: 2000}
  control-if: {returned: {as: notifications/tools/list_changed}}
  gap-if: {not: *changed}
  hints: [list changed, subscription, publish]

- rule: tools.input-schema-valid
  counts-as: json-schema.valid
  subject: server
  kind: permits
  title: The server lists a tool whose inputSchema is not valid JSON Schema
  transports: [stdio]
  vary: {type: {fault: text, control: string}}
  app: {api: low, tools: [{name: probe, inputSchema: {type: object, properties: {word: {type: $type}}}}]}
  steps: [*list]
  gap-if: {received: {result: {tools: [{inputSchema: {properties: {word: {type: $type}}}}]}}}
  hints: [list tools, input schema]

- rule: tools.name-case-sensitive
  subject: server
  kind: violates
  title: The server runs a tool for a name that differs from its own in case
  transports: [stdio]
  vary: {name: {fault: PROBE, control: probe}}
  steps:
    - call: {method: tools/call, params: {name: $name}}
  gap-if: &ran {handled: {method: tools/call}}
  hints: [call tool, name, lookup]

# Only a high-level server is given a tool's schemas, so only it can be held to them.
- &output
  rule: tools.output-conforms
  subject: server
  kind: permits
  title: The server sends structured content that breaks the tool's outputSchema
  vary:
    result:
      fault: &wrong {content: [{type: text, text: '{"count": "many"}'}], structuredContent: {count: many}}
      control: &right {content: [{type: text, text: '{"count": 1}'}], structuredContent: {count: 1}}
  app:
    tools: [&counter {name: probe, inputSchema: {type: object}, outputSchema: {type: object, properties: {count: {type: integer}}, required: [count]}}]
    on: {tools/call: [{return: $result}]}
  steps: [*list, *call]
  gap-if: &succeeded {received: {id: call, result: {content: $any, isError: {$not: true}}}}
  hints: [output schema, structured content, validate]

- <<: *output
  name: missing
  title: The server sends a result without structured content for a tool that has an outputSchema
  transports: [stdio]
  vary: {result: {fault: &unstructured {content: [{type: text, text: ok}]}, control: *right}}

- <<: *output
  name: coerced
  title: The server sends the string "1" where the tool's outputSchema demands an integer
  transports: [stdio]
  vary:
    result:
      fault: {content: [{type: text, text: '{"count": "1"}'}], structuredContent: {count: "1"}}
      control: *right
  control-if: *succeeded
  gap-if: {received: {id: call, result: {structuredContent: {count: "1"}, isError: {$not: true}}}}

- &checked
  rule: tools.output-validated
  subject: client
  kind: violates
  title: The client accepts structured content that breaks the tool's outputSchema
  vary: {result: {fault: *wrong, control: *right}}
  answers: {tools/list: {result: {tools: [*counter]}}, tools/call: {result: $result}}
  steps:
    - &do-list {do: {request: tools/list}}
    - &do-call {do: {request: tools/call, params: {name: probe}}}
  gap-if: {returned: {as: tools/call}}
  hints: [call tool, output schema, validator]

- <<: *checked
  name: missing
  title: The client accepts a result without structured content from a tool that has an outputSchema
  transports: [stdio]
  vary: {result: {fault: *unstructured, control: *right}}

- <<: *checked
  name: earlier-page
  title: The client stops checking a tool's results once it has listed a later page of tools
  transports: [stdio]
  answers:
    tools/list:
      - result: {tools: [*counter], nextCursor: next}
      - result: {tools: [{name: other, inputSchema: {type: object}}]}
    tools/call: {result: $result}
  steps:
    - *do-list
    - do: {request: tools/list, params: {cursor: next}}
    - *do-call
  hints: [cache, tool metadata, output validators, clear]

- rule: tools.errors-in-result
  subject: server
  kind: violates
  title: An exception in a tool comes back as a protocol error, and not as a result with isError
  vary: {handler: {fault: [{raise: broken}], control: []}}
  app: {on: {tools/call: $handler}}
  steps: [*call]
  control-if: *succeeded
  gap-if: {received: {id: call, error: $any}}
  hints: [call tool, exception, is error]

- &input
  rule: tools.input-validated
  subject: server
  kind: violates
  title: A tool runs with an argument of another type than its inputSchema demands
  vary: {given: {fault: {count: many}, control: {count: 1}}}
  app:
    tools: [{name: probe, inputSchema: {type: object, properties: {count: {type: integer, maximum: 9}}, required: [count]}}]
  steps:
    - call: {method: tools/call, params: {name: probe, arguments: $given}}
  gap-if: *ran
  hints: [call tool, input schema, arguments, validate]

- <<: *input
  name: bound
  title: A tool runs with an argument above the maximum in its inputSchema
  transports: [stdio]
  vary: {given: {fault: {count: 10}, control: {count: 9}}}

- <<: *input
  name: no-arguments
  title: A tool that requires an argument runs for a call that has no arguments at all
  transports: [stdio]
  vary: {given: {fault: $absent, control: {count: 1}}}

- rule: tools.input-validated
  name: not-an-object
  subject: server
  kind: tolerates
  title: A call succeeds although its arguments are a string
  needs: tool
  vary: {given: {fault: text, control: $arguments}}
  steps:
    - {send: {method: tools/call, params: {name: $tool, arguments: $given}}, as: call}
    - {await: [{received: {id: call}}, {ended: {to: call}}], only: control}
  control-if: {received: {id: call, result: $any}}
  gap-if: *succeeded
  constraint: {path: CallToolRequestParams.arguments, keyword: type}
  hints: [call tool, arguments, validate]
