# Each scenario uses a few words of the language, and its condition says that they did their job: so it ends as
# a `gap` wherever the SDK has the feature. The tests fill in rule, kind and title. `generation` keeps one
# to 1.x or 2.x.

- name: high-level-tool
  subject: server
  vary: {count: {fault: 3, control: 4}}
  app:
    tools:
      - name: probe
        description: "it's \"quoted\"\n"
        inputSchema: {type: object, properties: {count: {type: integer, minimum: 1}, note: {type: string}}, required: [count]}
        outputSchema: {type: object, properties: {sum: {type: number}}, required: [sum]}
    on: {tools/call: [{return: {content: [], structuredContent: {sum: $count}}}]}
  steps:
    - call: {method: tools/list}
    - call: {method: tools/call, params: {name: probe, arguments: {count: $count}, _meta: {progressToken: t}}}
    - {call: {method: tools/call, params: {name: probe, arguments: {count: 0}}}, as: refused}
  gap-if:
    all:
      - received: {result: {tools: {$has: {description: {$regex: "^it's \"quoted\""}}}}}
      - handled: {params: {arguments: {$exactly: {count: $count}}, _meta: {progressToken: t}}}
      - received: {result: {structuredContent: {$closed: {sum: {$range: [3, 4]}}}}}
      - received: {id: refused, result: {isError: true}}
      - not: {handled: {params: {arguments: {count: 0}}}}

- name: high-level-offers
  subject: server
  app:
    prompts: [{name: greet, arguments: [{name: who, required: true}]}]
    resources: [{uri: "probe://item", name: item}, {uriTemplate: "probe://items/{key}", name: items}]
    on: {completion/complete: [{return: {completion: {values: [a]}}}]}
  steps:
    - call: {method: prompts/get, params: {name: greet, arguments: {who: me}}}
    - call: {method: resources/read, params: {uri: "probe://item"}}
    - call: {method: resources/read, params: {uri: "probe://items/7"}}
    - call: {method: completion/complete, params: {ref: {type: ref/prompt, name: greet}, argument: {name: who, value: ""}}}
  gap-if: &offers
    order:
      - received: {result: {messages: [{role: user}]}}
      - received: {result: {contents: [{text: ok}]}}
      - handled: {params: {uri: "probe://items/7"}}
      - received: {result: {completion: {values: [a]}}}

- name: low-level-offers
  subject: server
  app:
    api: low
    prompts: [{name: greet}]
    resources: [{uri: "probe://item", name: item}, {uriTemplate: "probe://items/{key}", name: items}]
    on:
      completion/complete: [{return: {completion: {values: [a]}}}]
      tools/list: [{return: {tools: [], nextCursor: next}}]
  steps:
    - call: {method: prompts/get, params: {name: greet}}
    - call: {method: resources/read, params: {uri: "probe://item"}}
    - call: {method: resources/read, params: {uri: "probe://items/7"}}
    - call: {method: completion/complete, params: {ref: {type: ref/prompt, name: greet}, argument: {name: who, value: ""}}}
    - call: {method: resources/templates/list}
    - call: {method: tools/list, params: {cursor: first}}
  gap-if:
    all:
      - *offers
      - received: {result: {resourceTemplates: [{name: items}]}}
      - handled: {method: tools/list, params: {cursor: first}}
      - received: {result: {nextCursor: next}}

- name: server-errors
  subject: server
  app:
    api: low
    on: {prompts/list: [{raise: broken, code: -32001}], resources/list: [{raise: plain}], tools/call: [{notify: notifications/message, params: {level: loud}}]}
  steps:
    - call: {method: prompts/list}
    - {call: {method: resources/list}, as: second}
    - call: {method: tools/call, params: {name: probe}}
  gap-if:
    all:
      - received: {error: {code: -32001, message: broken}}
      - received: {id: second, error: $any, result: $absent}
      - order: [{raised: {as: notifications/message}}, {finished: {method: tools/call, cancelled: false}}]

- name: server-asks
  subject: server
  revisions: ["2025-11-25"]
  app:
    on:
      tools/call:
        - {request: sampling/createMessage, params: {messages: [{role: user, content: {type: text, text: hi}}], maxTokens: 5, modelPreferences: {costPriority: 1}}}
        - {request: elicitation/create, params: {message: m, requestedSchema: {type: object, properties: {age: {type: integer}}}}}
        - {request: elicitation/create, as: url, params: {mode: url, message: m, url: "https://a.invalid", elicitationId: e}}
        - {request: roots/list}
        - {request: ping, timeout: 5000}
        - {notify: notifications/message, params: {level: info, data: said, logger: one}}
        - {inspect: peer}
  answers:
    elicitation/create: [{result: {action: accept, content: {age: 7}}}, {result: {action: decline}}]
  steps:
    - call: {method: tools/call, params: {name: probe}}
  gap-if:
    all:
      - returned: {as: sampling/createMessage, value: {model: plain, stopReason: $absent}}
      - returned: {as: elicitation/create, value: {content: {age: 7}}}
      - returned: {as: url, value: {action: {$in: [decline, cancel]}}}
      - returned: {as: roots/list, value: {roots: []}}
      - returned: {as: ping}
      - received: {params: {data: said, logger: one}}
      - returned: {as: inspect, value: {clientInfo: {name: peer}}}

- name: gates-and-cancelling
  subject: server
  transports: [stdio]
  app: {on: {tools/call: [{wait: go}]}}
  steps:
    - {send: {method: tools/call, params: {name: probe}}, as: first}
    - await: {handled: {}}
    - send: {method: notifications/cancelled, params: {requestId: first}}
    - await: {finished: {cancelled: true}}
    - {send: {method: tools/call, params: {name: probe, _meta: {progressToken: t}}}, as: second}
    - await: {handled: {}}
    - do: {progress: 1, total: 2}
    - do: {release: go}
    - await: {received: {id: second}}
    - do: {add: {name: another}}
    - call: {method: tools/list}
  gap-if:
    order:
      - received: {params: {progressToken: t, total: 2}}
      - received: {id: second, result: $any}
      - received: {result: {tools: [$any, {name: another}]}}

- name: declared-capabilities
  subject: server
  revisions: ["2025-11-25"]
  vary: {more: {fault: $absent, control: {}}}
  app: {capabilities: {tools: {listChanged: true}, logging: $more}}
  gap-if: {received: {result: {capabilities: {tools: {listChanged: true}, logging: $more}}}}

- name: bare-lines
  subject: server
  transports: [stdio]
  steps:
    - text: "not json"
    - {send: [{method: ping}], only: fault}
    - {call: {method: tools/list}, as: after}
    - close: true
    - await: {closed: true}
  gap-if: {all: [{sent: {method: tools/list}}, {received: {id: after, result: $any}}, {not: {text: $any}}]}

- name: http-exchanges
  subject: server
  revisions: ["2025-11-25"]
  transports: [http]
  app:
    options: [resumable]
    on: {tools/call: [{notify: notifications/tools/list_changed}]}
  steps:
    - {http: GET, as: stream}
    - {call: {method: tools/call, params: {name: probe}}, as: work}
    - await: {received: {method: notifications/tools/list_changed}, via: stream}
    - end: stream
    - {text: "{", as: broken}
    - {call: {method: ping}, as: foreign, headers: {origin: "http://other.invalid"}}
    - {call: {method: ping}, as: nameless, headers: {mcp-session-id: $absent}}
    - {http: DELETE, as: last}
  gap-if:
    all:
      - event: {to: work, id: $any}
      - ended: {to: work}
      - response: {to: broken, status: 400}
      - response: {to: foreign, status: 403}
      - response: {to: nameless, status: {$not: 200}}
      - response: {to: last, status: 200}

- name: http-modes
  subject: server
  revisions: ["2025-11-25"]
  transports: [http]
  app: {api: low, options: [json-response, stateless]}
  steps:
    - {call: {method: tools/list}, as: list}
  gap-if: {response: {to: list, headers: {content-type: {$regex: json}, mcp-session-id: $absent}}}

- name: server-tasks
  generation: 1
  subject: server
  app:
    options: [tasks]
    tools: [{name: probe, execution: {taskSupport: optional}}]
  steps:
    - {call: {method: tools/call, params: {name: probe, task: {ttl: 9000}}}, as: made}
    - call: {method: tasks/result, params: {taskId: $made.result.task.taskId}}
  gap-if: {received: {result: {content: [{text: ok}]}}}

- name: subscription-served
  subject: server
  revisions: ["2026-07-28"]
  vary: {api: {fault: "probe://a", control: "probe://b"}}
  app: {on: {tools/call: [{notify: notifications/resources/updated, params: {uri: $api}}]}}
  steps:
    - send: {method: subscriptions/listen, params: {notifications: {resourceSubscriptions: [$api]}}}
    - await: {received: {method: notifications/subscriptions/acknowledged}}
    - call: {method: tools/call, params: {name: probe}}
    - await: {received: {method: notifications/resources/updated}}
  gap-if: {received: {method: notifications/resources/updated, params: {uri: $api}}}

- name: input-required
  subject: server
  revisions: ["2026-07-28"]
  app:
    api: low
    on: {tools/call: [{return: {resultType: input_required, inputRequests: {k: {method: roots/list}}}}]}
  steps:
    - call: {method: tools/call, params: {name: probe}}
  gap-if: {received: {result: {inputRequests: {k: {method: roots/list}}}}}

- name: client-requests
  subject: client
  vary: {cursor: {fault: $absent, control: next}}
  answers:
    prompts/list: {error: {code: -32001, message: refused, data: {why: because}}}
    resources/list: {result: {resources: []}, stream: true}
  steps:
    - do: {request: tools/list, params: {cursor: $cursor}}
    - do: {request: tools/call, params: {name: probe, arguments: {a: [1, null]}}}
    - do: {request: prompts/list}
    - do: {request: resources/list}
    - do: {request: resources/read, params: {uri: "probe://item"}}
    - do: {request: completion/complete, params: {ref: {type: ref/prompt, name: p}, argument: {name: a, value: b}, context: {arguments: {c: d}}}}
    - do: {request: prompts/get, params: {name: 5}}
    - do: {inspect: peer}
  gap-if:
    all:
      - returned: {as: tools/list, value: {tools: [{inputSchema: {type: object}, title: $absent}]}}
      - received: {params: {arguments: {a: [1, null]}}}
      - raised: {as: prompts/list, code: -32001, message: refused}
      - returned: {as: resources/list}
      - returned: {as: resources/read, value: {contents: [{uri: "probe://item"}]}}
      - received: {params: {context: {arguments: {c: d}}}}
      - any: [{raised: {as: prompts/get}}]
      - returned: {as: inspect, value: {capabilities: {logging: {}}}}

- name: client-callbacks
  subject: client
  revisions: ["2025-11-25"]
  app:
    on:
      sampling/createMessage: []
      roots/list: [{raise: none, code: -32002}]
      elicitation/create: [{progress: 1}]
      notifications/message: []
      notifications/tools/list_changed: []
  answers: {tools/call: hold}
  steps:
    - start: {request: tools/call, params: {name: probe}, progress: true}
    - {await: {received: {method: tools/call}}, as: call}
    - call: {method: sampling/createMessage, params: {messages: [], maxTokens: 1}}
    - call: {method: roots/list}
    - call: {method: elicitation/create, params: {message: m, requestedSchema: {type: object, properties: {}}, _meta: {progressToken: t}}}
    - send: {method: notifications/message, params: {level: info, data: said}}
    - send: {method: notifications/tools/list_changed}
    - send: {method: notifications/progress, params: {progressToken: $call.params._meta.progressToken, progress: 2}}
    - settle: true
    - send: {id: $call.id, result: {content: []}}
    - await: {returned: {as: tools/call}}
  gap-if:
    all:
      - handled: {method: sampling/createMessage, params: {maxTokens: 1}}
      - received: {error: {code: -32002}}
      - received: {method: notifications/progress, params: {progressToken: t}}
      - handled: {params: {data: said}}
      - handled: {method: notifications/tools/list_changed}
      - handled: {params: {progress: 2}}

- name: client-gives-up
  subject: client
  answers: {tools/call: hold, prompts/list: hold}
  steps:
    - do: {request: tools/call, params: {name: probe}, timeout: 50}
    - {start: {request: prompts/list}, as: slow}
    - await: {received: {method: prompts/list}}
    - do: {cancel: slow}
    - await: {raised: {as: slow}}
    - {await: {error: $any}, within: 20}
    - do: {disconnect: {}}
  gap-if: {order: [{raised: {as: tools/call}}, {returned: {as: disconnect}}]}

- name: client-hears-noise
  subject: client
  transports: [stdio]
  steps:
    - text: "not json"
    - await: {error: $any}
    - close: true
  gap-if: {error: $any}

- name: client-resumes
  subject: client
  revisions: ["2025-11-25"]
  transports: [http]
  answers: {tools/call: hold}
  steps:
    - await: {request: {method: GET}}
    - start: {request: tools/call, params: {name: probe}}
    - {await: {received: {method: tools/call}}, as: call}
    - {event: {id: e1, retry: 10}, via: $call.id}
    - end: $call.id
    - await: {request: {method: GET, headers: {last-event-id: e1}}}
    - {send: {id: $call.id, result: {content: []}}, via: GET}
    - await: {returned: {as: tools/call}}
    - do: {disconnect: {}}
  gap-if: {request: {method: DELETE, headers: {mcp-session-id: session-1}}}

- name: connect-times-out
  subject: client
  revisions: ["2025-11-25"]
  handshake: false
  answers: {initialize: hold}
  steps:
    - do: {connect: {timeout: 50}}
  gap-if: {raised: {as: connect}}

- name: subscription-followed
  subject: client
  revisions: ["2026-07-28"]
  app: {on: {notifications/tools/list_changed: []}}
  answers: {subscriptions/listen: hold}
  steps:
    - start: {request: subscriptions/listen, params: {notifications: {toolsListChanged: true}}}
    - {await: {received: {method: subscriptions/listen}}, as: call}
    - send: {method: notifications/subscriptions/acknowledged, params: {_meta: {io.modelcontextprotocol/subscriptionId: $call.id}, notifications: {toolsListChanged: true}}}
    - send: {method: notifications/tools/list_changed, params: {_meta: {io.modelcontextprotocol/subscriptionId: $call.id}}}
  gap-if:
    all:
      - handled: {params: {notifications: {toolsListChanged: true}}}
      - handled: {method: notifications/tools/list_changed}
