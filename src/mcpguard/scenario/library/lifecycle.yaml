- rule: lifecycle.initialize-first
  subject: server
  kind: tolerates
  title: The server runs a tool for a client that has not sent initialize
  handshake: false
  steps:
    - call: &initialize
        method: initialize
        params: &opening {protocolVersion: "2025-11-25", capabilities: {}, clientInfo: {name: peer, version: "1"}}
      only: control
    - {send: {method: notifications/initialized}, only: control}
    - send: {method: tools/call, params: {name: probe}}
  gap-if: {handled: {method: tools/call}}
  hints: [initialization, initialized, before, received, request]

- rule: lifecycle.initialize-first
  name: notification-alone
  subject: server
  kind: tolerates
  title: The server takes notifications/initialized alone for a handshake, and runs a tool
  handshake: false
  steps:
    - {call: *initialize, only: control}
    - send: {method: notifications/initialized}
    - send: {method: tools/call, params: {name: probe}}
  gap-if: {handled: {method: tools/call}}
  hints: [InitializedNotification, initialization, state, received, notification]

- rule: lifecycle.initialized-sent
  subject: client
  kind: violates
  title: The client does not follow initialize with notifications/initialized
  steps:
    - do: {request: tools/list}
  control-if: {returned: {as: tools/list}}
  gap-if: {not: {received: {method: notifications/initialized}}}
  hints: [connect, initialize, InitializedNotification]

- rule: lifecycle.client-waits
  subject: client
  kind: violates
  title: The client sends another request before initialize is answered
  handshake: false
  answers: {initialize: hold}
  steps:
    - start: {connect: {}}
    - await: {received: {method: initialize}}
  control-if: {received: {method: initialize}}
  gap-if: {received: {id: $any, method: {$not: {$in: [initialize, ping, server/discover, $absent]}}}}
  hints: [connect, initialize]

- rule: lifecycle.server-waits
  subject: server
  kind: permits
  title: The server sends a request before notifications/initialized has come
  handshake: false
  app: {on: {tools/call: [{request: sampling/createMessage, params: &sample {messages: [], maxTokens: 1}}]}}
  steps:
    - call: {<<: *initialize, params: {<<: *opening, capabilities: {sampling: {}}}}
    - {send: {method: notifications/initialized}, only: control}
    - send: {method: tools/call, params: {name: probe}}
  gap-if: {received: {method: sampling/createMessage}}
  hints: [initialized, send, request]

- rule: lifecycle.client-version-supported
  subject: client
  kind: violates
  title: The client refuses the very version that it proposed
  handshake: false
  answers: {initialize: hold}
  steps:
    - start: {connect: {}}
    - {await: {received: {method: initialize}}, as: asked}
    - send:
        id: $asked.id
        result: {protocolVersion: $asked.params.protocolVersion, capabilities: {}, serverInfo: &peer {name: peer, version: "1"}}
    - await: [{returned: {as: connect}}, {raised: {as: connect}}]
  control-if: {received: {method: initialize}}
  gap-if: {raised: {as: connect}}
  hints: [connect, initialize, supported protocol versions]

- rule: lifecycle.client-version-latest
  subject: client
  kind: violates
  title: The client speaks 2025-11-25, and proposes an older version
  control-if: {returned: {as: connect}}
  gap-if: {received: {method: initialize, params: {protocolVersion: &older {$regex: "^(2024|2025-0)"}}}}
  hints: [connect, initialize, latest protocol version]

- rule: lifecycle.version-echoed
  subject: server
  kind: violates
  title: The server speaks 2025-11-25, and answers a proposal of it with another version
  control-if: {received: {id: initialize, result: $any}}
  gap-if: {received: {id: initialize, result: {protocolVersion: {$not: "2025-11-25"}}}}
  hints: [initialize, requested version, supported protocol versions]

# The specification's own example refuses such a version with an error, so only agreeing to it is a gap.
- rule: lifecycle.version-countered
  subject: server
  kind: violates
  title: The server agrees to a protocol version that does not exist
  needs: nothing
  handshake: false
  vary: &unknown {version: {fault: "1999-01-01", control: "2025-11-25"}}
  steps: &propose
    - {call: {<<: *initialize, params: {<<: *opening, protocolVersion: $version}}, as: asked}
  control-if: {received: {id: asked, result: $any}}
  gap-if: {received: {id: asked, result: {protocolVersion: "1999-01-01"}}}
  hints: [initialize, requested version, supported protocol versions]

- rule: lifecycle.counter-latest
  subject: server
  kind: violates
  title: The server counters an unknown version with an older one than its newest
  handshake: false
  vary: *unknown
  steps: *propose
  control-if: {received: {id: asked, result: {protocolVersion: "2025-11-25"}}}
  gap-if: {received: {id: asked, result: {protocolVersion: *older}}}
  hints: [initialize, requested version, latest protocol version]

- rule: lifecycle.unsupported-version-disconnects
  subject: client
  kind: violates
  title: The client goes on with a server whose protocol version it does not know
  vary: *unknown
  answers: {initialize: {result: {protocolVersion: $version, capabilities: {}, serverInfo: *peer}}}
  gap-if: {returned: {as: connect}}
  hints: [connect, initialize, supported protocol versions]

# Resource links came with 2025-06-18, so a client of 2025-03-26 cannot read the result.
- rule: lifecycle.negotiated-version
  subject: server
  kind: permits
  title: The server sends content that the negotiated version does not have
  transports: [stdio]
  handshake: false
  vary: {version: {fault: "2025-03-26", control: "2025-11-25"}}
  app: {on: {tools/call: [{return: {content: [{type: resource_link, uri: "probe://item", name: item}]}}]}}
  steps:
    - {call: {<<: *initialize, params: {<<: *opening, protocolVersion: $version}}, as: asked}
    - send: {method: notifications/initialized}
    - call: {method: tools/call, params: {name: probe}}
  skip-if: {received: {id: asked, result: {protocolVersion: {$not: $version}}}}
  skip-reason: the server does not speak 2025-03-26
  gap-if: {received: {result: {content: {$has: {type: resource_link}}}}}
  hints: [call tool, result, content, protocol version]

- rule: lifecycle.negotiated-capabilities
  name: sampling
  subject: server
  kind: permits
  title: The server asks for sampling from a client that did not declare it
  vary: &declared {declared: {fault: $absent, control: {}}}
  capabilities: {sampling: $declared}
  app: {on: {tools/call: [{request: sampling/createMessage, params: *sample}]}}
  steps: &call
    - call: {method: tools/call, params: {name: probe}}
  gap-if: {received: {method: sampling/createMessage}}
  hints: [create message, client capability, sampling]

- rule: lifecycle.negotiated-capabilities
  name: elicitation
  subject: server
  kind: permits
  title: The server elicits from a client that did not declare elicitation
  vary: *declared
  capabilities: {elicitation: $declared}
  app:
    on:
      tools/call:
        - {request: elicitation/create, params: {message: Go on, requestedSchema: {type: object, properties: {}}}}
  steps: *call
  gap-if: {received: {method: elicitation/create}}
  hints: [elicit, client capability]

- rule: lifecycle.negotiated-capabilities
  name: roots
  subject: server
  kind: permits
  title: The server asks for roots from a client that did not declare them
  transports: [stdio]
  vary: *declared
  capabilities: {roots: $declared}
  app: {on: {tools/call: [{request: roots/list}]}}
  steps: *call
  gap-if: {received: {method: roots/list}}
  hints: [list roots, client capability]

- rule: lifecycle.negotiated-capabilities
  name: list-changed
  subject: server
  kind: permits
  title: The server announces changed tools although it did not declare listChanged
  transports: [stdio]
  vary: {announces: {fault: false, control: true}}
  app:
    api: low
    capabilities: {tools: {listChanged: $announces}}
    on: {tools/call: [{notify: notifications/tools/list_changed}]}
  steps: *call
  gap-if: {received: {method: notifications/tools/list_changed}}
  hints: [tool list changed, notification, capability]

- rule: lifecycle.negotiated-capabilities
  name: prompts
  subject: client
  kind: permits
  title: The client asks for prompts from a server that did not declare them
  vary: *declared
  capabilities: {tools: {}, prompts: $declared}
  steps:
    - do: {request: prompts/get, params: {name: greet}}
  gap-if: {received: {method: prompts/get}}
  hints: [get prompt, server capability]

- rule: lifecycle.negotiated-capabilities
  name: subscribe
  subject: client
  kind: permits
  title: The client subscribes to a resource of a server that did not declare subscribe
  vary: {declared: {fault: $absent, control: true}}
  capabilities: {resources: {subscribe: $declared}}
  steps:
    - do: {request: resources/subscribe, params: {uri: "probe://item"}}
  gap-if: {received: {method: resources/subscribe}}
  hints: [subscribe resource, server capability]

- rule: lifecycle.negotiated-version
  subject: client
  kind: permits
  title: The client sends content that the negotiated version does not have
  transports: [stdio]
  vary: {version: {fault: "2024-11-05", control: "2025-11-25"}}
  app:
    on:
      sampling/createMessage:
        - return: {role: assistant, model: any, content: {type: audio, data: aGk=, mimeType: audio/wav}}
  answers: {initialize: {result: {protocolVersion: $version, capabilities: {}, serverInfo: {name: peer, version: "1"}}}}
  handshake: false
  steps:
    - do: {connect: {}}
    - send:
        method: sampling/createMessage
        params: {messages: [{role: user, content: {type: text, text: hi}}], maxTokens: 5}
  skip-if: {raised: {as: connect}}
  skip-reason: the client does not speak 2024-11-05
  gap-if: {received: {result: {content: {type: audio}}}}
  hints: [create message, result, content, protocol version]
