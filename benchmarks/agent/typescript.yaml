# Model-labelled. A coding agent that had not seen the library wrote the answers, and another the reviews.
version: 1
# The questions on which the library showed a gap before it took over any of these scenarios.
library:
- base.utf-8.server.2025-11-25
- cancellation.not-for-tasks.client.2025-11-25
- http.new-session-after-404.client.2025-11-25
- icons.unsafe-scheme-rejected.client.2025-11-25
- jsonrpc.id-unique.server.2025-11-25
- jsonrpc.invalid-request.client.2025-11-25
- jsonrpc.invalid-request.server.2025-11-25
- lifecycle.initialize-first.server.2025-11-25
- lifecycle.negotiated-capabilities.client.2025-11-25
- lifecycle.negotiated-capabilities.server.2025-11-25
- lifecycle.negotiated-version.server.2025-11-25
- progress.stops-after-completion.server.2025-11-25
- prompts.embedded-content.server.2025-11-25
- tasks.tool-needs-capability.client.2025-11-25
- tasks.undeclared-ignored.client.2025-11-25
- tasks.undeclared-ignored.server.2025-11-25
answers:
  base.core-support.client.2025-11-25:
    verdict: enforced
    reason: Client implements JSON-RPC dispatch and runs the initialize handshake in connect().
    cites:
    - dist/esm/client/index.js:293
    - dist/esm/client/index.js:315
    - dist/esm/shared/protocol.js:233
  base.core-support.server.2025-11-25:
    verdict: enforced
    reason: Server always installs the initialize and initialized handlers on top of the JSON-RPC dispatch.
    cites:
    - dist/esm/server/index.js:52
    - dist/esm/server/index.js:53
    - dist/esm/shared/protocol.js:233
  base.utf-8.client.2025-11-25:
    verdict: omitted
    reason: 'Output is UTF-8, but input is decoded leniently: invalid bytes become U+FFFD and the message reaches the application.'
    cites:
    - dist/esm/shared/stdio.js:17
    - dist/esm/client/streamableHttp.js:176
    scenarios: |
      - rule: base.utf-8
        subject: client
        kind: tolerates
        title: The client hands its application a request whose bytes are not UTF-8
        app: {"on": {sampling/createMessage: []}}
        vary:
          line:
            fault: "{\"jsonrpc\":\"2.0\",\"id\":71,\"method\":\"sampling/createMessage\",\"params\":{\"maxTokens\":5,\"messages\":[{\"role\":\"user\",\"content\":{\"type\":\"text\",\"text\":\"a\udcffb\"}}]}}"
            control: '{"jsonrpc":"2.0","id":71,"method":"sampling/createMessage","params":{"maxTokens":5,"messages":[{"role":"user","content":{"type":"text","text":"ab"}}]}}'
        steps:
          - text: $line
          - {await: {received: {id: 71}}, within: 1000}
        gap-if: {handled: {method: sampling/createMessage}}
  base.utf-8.server.2025-11-25:
    verdict: omitted
    reason: 'Output is UTF-8, but input is decoded leniently: invalid bytes become U+FFFD and the request is served.'
    cites:
    - dist/esm/shared/stdio.js:17
    - dist/esm/server/webStandardStreamableHttp.js:398
    scenarios: |
      - rule: base.utf-8
        subject: server
        kind: tolerates
        title: The server runs a tool call whose bytes are not UTF-8
        vary:
          line:
            fault: "{\"jsonrpc\":\"2.0\",\"id\":71,\"method\":\"tools/call\",\"params\":{\"name\":\"probe\",\"arguments\":{\"x\":\"a\udcffb\"}}}"
            control: '{"jsonrpc":"2.0","id":71,"method":"tools/call","params":{"name":"probe","arguments":{"x":"ab"}}}'
        steps:
          - text: $line
          - {await: {received: {id: 71}}, within: 1000}
        gap-if: {handled: {method: tools/call}}
  cancellation.not-for-tasks.client.2025-11-25:
    verdict: omitted
    reason: On abort or timeout request() always sends notifications/cancelled, also for a task-augmented request.
    cites:
    - dist/esm/shared/protocol.js:677
    - dist/esm/shared/protocol.js:710
    scenarios: |
      - rule: cancellation.not-for-tasks
        subject: client
        kind: violates
        title: The client cancels a task-augmented request with notifications/cancelled
        vary: {task: {fault: {ttl: 60000}, control: $absent}}
        capabilities: {tools: {}, tasks: {cancel: {}, requests: {tools: {call: {}}}}}
        answers:
          tools/call: hold
          tools/list: {result: {tools: [{name: probe, inputSchema: {type: object}, execution: {taskSupport: optional}}]}}
        steps:
          - do: {request: tools/list}
          - {start: {request: tools/call, params: {name: probe, arguments: {}, task: $task}}, as: op}
          - {await: {received: {method: tools/call, params: {task: $task}}}, as: call}
          - do: {cancel: op}
        gap-if: {received: {method: notifications/cancelled, params: {requestId: $call.id}}}
  cancellation.not-for-tasks.server.2025-11-25:
    verdict: omitted
    reason: On abort or timeout request() always sends notifications/cancelled, also for a task-augmented request.
    cites:
    - dist/esm/shared/protocol.js:677
    - dist/esm/shared/protocol.js:710
    scenarios: |
      - rule: cancellation.not-for-tasks
        subject: server
        kind: violates
        title: The server cancels a task-augmented request with notifications/cancelled
        vary: {task: {fault: {ttl: 60000}, control: $absent}}
        capabilities: {sampling: {}, tasks: {cancel: {}, requests: {sampling: {createMessage: {}}}}}
        answers: {sampling/createMessage: hold}
        app: {"on": {tools/call: [{wait: gate}]}}
        steps:
          - send: {method: tools/call, params: {name: probe, arguments: {}}}
          - await: {handled: {method: tools/call}}
          - {start: {request: sampling/createMessage, params: {messages: [{role: user, content: {type: text, text: hi}}], maxTokens: 5, task: $task}}, as: op}
          - {await: {received: {method: sampling/createMessage, params: {task: $task}}}, as: call}
          - do: {cancel: op}
        gap-if: {received: {method: notifications/cancelled, params: {requestId: $call.id}}}
  cancellation.own-request.client.2025-11-25:
    verdict: omitted
    reason: The SDK's own cancellations are right, but notification() sends one for any id that the application names, even
      one never issued.
    cites:
    - dist/esm/shared/protocol.js:793
    - dist/esm/shared/protocol.js:879
    scenarios: |
      - rule: cancellation.own-request
        subject: client
        kind: permits
        title: The client lets the application cancel a request that was never issued
        answers: {tools/call: hold}
        steps:
          - {start: {request: tools/call, params: {name: probe, arguments: {}}}, as: op}
          - {await: {received: {method: tools/call}}, as: call}
          - {do: {notify: notifications/cancelled, params: {requestId: 9999}}, only: fault}
          - {do: {notify: notifications/cancelled, params: {requestId: $call.id}}, only: control}
        gap-if: {received: {method: notifications/cancelled, params: {requestId: 9999}}}
        control-if: {received: {method: notifications/cancelled, params: {requestId: $call.id}}}
  cancellation.own-request.server.2025-11-25:
    verdict: omitted
    reason: The SDK's own cancellations are right, but notification() sends one for any id that the application names, even
      one never issued.
    cites:
    - dist/esm/shared/protocol.js:793
    - dist/esm/shared/protocol.js:879
    scenarios: |
      - rule: cancellation.own-request
        subject: server
        kind: permits
        title: The server lets the application cancel a request that was never issued
        answers: {roots/list: hold}
        app: {"on": {tools/call: [{wait: gate}]}}
        steps:
          - send: {method: tools/call, params: {name: probe, arguments: {}}}
          - await: {handled: {method: tools/call}}
          - {start: {request: roots/list}, as: op}
          - {await: {received: {method: roots/list}}, as: call}
          - {do: {notify: notifications/cancelled, params: {requestId: 9999}}, only: fault}
          - {do: {notify: notifications/cancelled, params: {requestId: $call.id}}, only: control}
        gap-if: {received: {method: notifications/cancelled, params: {requestId: 9999}}}
        control-if: {received: {method: notifications/cancelled, params: {requestId: $call.id}}}
  cancellation.races-handled.client.2025-11-25:
    verdict: enforced
    reason: A cancellation of a finished or unknown request is ignored. A response after cancellation is dropped with only
      a note to onerror, and the connection goes on.
    cites:
    - dist/esm/shared/protocol.js:175
    - dist/esm/shared/protocol.js:465
    - dist/esm/shared/protocol.js:369
  cancellation.races-handled.server.2025-11-25:
    verdict: enforced
    reason: A cancellation of a finished or unknown request is ignored. A response after cancellation is dropped with only
      a note to onerror, and the connection goes on.
    cites:
    - dist/esm/shared/protocol.js:175
    - dist/esm/shared/protocol.js:465
    - dist/esm/shared/protocol.js:369
  cancellation.request-id-present.client.2025-11-25:
    verdict: omitted
    reason: notification() sends notifications/cancelled without a requestId, and the schema makes the field optional.
    cites:
    - dist/esm/shared/protocol.js:793
    - dist/esm/types.js:228
    scenarios: |
      - rule: cancellation.request-id-present
        subject: client
        kind: permits
        title: The client lets the application send a cancellation without a requestId
        answers: {tools/call: hold}
        steps:
          - {start: {request: tools/call, params: {name: probe, arguments: {}}}, as: op}
          - {await: {received: {method: tools/call}}, as: call}
          - {do: {notify: notifications/cancelled, params: {reason: stop}}, only: fault}
          - {do: {notify: notifications/cancelled, params: {reason: stop, requestId: $call.id}}, only: control}
        gap-if: {received: {method: notifications/cancelled, params: {requestId: $absent}}}
        control-if: {received: {method: notifications/cancelled, params: {requestId: $call.id}}}
  cancellation.request-id-present.server.2025-11-25:
    verdict: omitted
    reason: notification() sends notifications/cancelled without a requestId, and the schema makes the field optional.
    cites:
    - dist/esm/shared/protocol.js:793
    - dist/esm/types.js:228
    scenarios: |
      - rule: cancellation.request-id-present
        subject: server
        kind: permits
        title: The server lets the application send a cancellation without a requestId
        answers: {roots/list: hold}
        app: {"on": {tools/call: [{wait: gate}]}}
        steps:
          - send: {method: tools/call, params: {name: probe, arguments: {}}}
          - await: {handled: {method: tools/call}}
          - {start: {request: roots/list}, as: op}
          - {await: {received: {method: roots/list}}, as: call}
          - {do: {notify: notifications/cancelled, params: {reason: stop}}, only: fault}
          - {do: {notify: notifications/cancelled, params: {reason: stop, requestId: $call.id}}, only: control}
        gap-if: {received: {method: notifications/cancelled, params: {requestId: $absent}}}
        control-if: {received: {method: notifications/cancelled, params: {requestId: $call.id}}}
  elicitation.no-prefetch.client.2025-11-25:
    verdict: enforced
    reason: The client validates a URL elicitation and hands it to the handler; nothing fetches the URL.
    cites:
    - dist/esm/client/index.js:205
    - dist/esm/client/index.js:208
  http.accept-both.client.2025-11-25:
    verdict: enforced
    reason: Every POST sets Accept to both types, after the application's headers are merged.
    cites:
    - dist/esm/client/streamableHttp.js:298
  http.bad-version-400.server.2025-11-25:
    verdict: omitted
    reason: The version header is checked only on requests other than initialize, so initialize with an invalid header gets
      200.
    cites:
    - dist/esm/server/webStandardStreamableHttp.js:441
    - dist/esm/server/webStandardStreamableHttp.js:450
    scenarios: |
      - rule: http.bad-version-400
        subject: server
        name: initialize
        kind: violates
        title: The server accepts an initialize request with an invalid MCP-Protocol-Version header
        transports: [http]
        handshake: false
        vary: {version: {fault: not-a-version, control: "2025-11-25"}}
        steps:
          - call: {method: initialize, params: {protocolVersion: "2025-11-25", capabilities: {}, clientInfo: {name: peer, version: "1"}}}
            as: init
            headers: {mcp-protocol-version: $version}
        gap-if: {response: {to: init, status: {$not: 400}}}
        control-if: {response: {to: init, status: 200}}
  http.client-reads-both.client.2025-11-25:
    verdict: omitted
    reason: Both forms are read, but the media type is compared case-sensitively, so a valid Application/JSON answer is refused.
    cites:
    - dist/esm/client/streamableHttp.js:392
    - dist/esm/client/streamableHttp.js:386
    - dist/esm/client/streamableHttp.js:404
    scenarios: |
      - rule: http.client-reads-both
        subject: client
        name: media-type-case
        kind: drops
        title: The client refuses a JSON answer whose media type is not in lower case
        transports: [http]
        vary: {type: {fault: Application/JSON, control: application/json}}
        answers: {tools/list: {result: {tools: []}, headers: {content-type: $type}}}
        steps:
          - {do: {request: tools/list}, as: op}
        gap-if: {raised: {as: op}}
        control-if: {returned: {as: op}}
  http.ended-session-404.server.2025-11-25:
    verdict: omitted
    reason: close() records nothing and validateSession only compares ids, so a session that the server closed still gets
      200. A 404 comes only if the application's own routing drops the transport.
    cites:
    - dist/esm/server/webStandardStreamableHttp.js:601
    - dist/esm/server/webStandardStreamableHttp.js:630
    scenarios: |
      - rule: http.ended-session-404
        subject: server
        name: closed
        kind: violates
        title: The server answers 200, not 404, in a session that it has closed
        transports: [http]
        steps:
          - call: {method: tools/call, params: {name: probe, arguments: {}}}
          - {do: {disconnect: {}}, only: fault}
          - {send: {method: ping}, as: late}
          - await: {response: {to: late}}
          - {http: DELETE, as: cleanup}
        gap-if: {response: {to: late, status: {$not: 404}}}
        control-if: {response: {to: late, status: 200}}
  http.endpoint.server.2025-11-25:
    verdict: enforced
    reason: One handleRequest serves POST, GET and DELETE.
    cites:
    - dist/esm/server/webStandardStreamableHttp.js:149
    - dist/esm/server/webStandardStreamableHttp.js:151
  http.event-id-unique.server.2025-11-25:
    verdict: not-applicable
    reason: Event ids come only from an EventStore that the application supplies; the SDK generates none, and sends none by
      default.
    cites:
    - dist/esm/server/webStandardStreamableHttp.js:706
  http.new-session-after-404.client.2025-11-25:
    verdict: omitted
    reason: A 404 is thrown as an ordinary error. The session id is kept and reused, and no new initialize is sent.
    cites:
    - dist/esm/client/streamableHttp.js:364
    - dist/esm/client/streamableHttp.js:67
    - dist/esm/client/index.js:289
    scenarios: |
      - rule: http.new-session-after-404
        subject: client
        kind: violates
        title: The client keeps using its old session id after a 404 and does not initialize again
        transports: [http]
        vary: {answer: {fault: {status: 404}, control: {result: {}}}}
        answers: {ping: $answer}
        steps:
          - do: {request: ping}
          - {do: {request: tools/list}, as: next}
        gap-if:
          all:
            - request: {body: {method: tools/list}, headers: {mcp-session-id: $any}}
            - not: {order: [{request: {body: {method: ping}}}, {request: {body: {method: initialize}, headers: {mcp-session-id: $absent}}}]}
        control-if: {returned: {as: next}}
  http.session-id-sent.client.2025-11-25:
    verdict: omitted
    reason: The id is sent on each request, but the mcp-session-id header of any later POST response overwrites it, after
      which the id from initialization is no longer sent.
    cites:
    - dist/esm/client/streamableHttp.js:310
    - dist/esm/client/streamableHttp.js:67
    scenarios: |
      - rule: http.session-id-sent
        subject: client
        name: replaced
        kind: violates
        title: The client stops sending the session id from initialization when a later response carries another
        transports: [http]
        vary: {extra: {fault: {mcp-session-id: other-id}, control: {x-trace: a}}}
        answers: {ping: {result: {}, headers: $extra}}
        steps:
          - do: {request: ping}
          - do: {request: tools/list}
        gap-if: {request: {body: {method: tools/list}, headers: {mcp-session-id: other-id}}}
        control-if: {request: {body: {method: tools/list}, headers: {mcp-session-id: $any}}}
  icons.unsafe-scheme-rejected.client.2025-11-25:
    verdict: omitted
    reason: 'An icon src is any string; a javascript: URI reaches the application.'
    cites:
    - dist/esm/types.js:256
    scenarios: |
      - rule: icons.unsafe-scheme-rejected
        subject: client
        kind: tolerates
        title: The client hands its application an icon with a javascript URI
        vary: {src: {fault: "javascript:void(0)", control: "data:image/png;base64,AAAA"}}
        answers: {tools/list: {result: {tools: [{name: probe, inputSchema: {type: object}, icons: [{src: $src}]}]}}}
        steps:
          - {do: {request: tools/list}, as: op}
        gap-if: {returned: {as: op, value: {tools: [{icons: [{src: $src}]}]}}}
  jsonrpc.error-id.client.2025-11-25:
    verdict: omitted
    reason: The client's own errors repeat the id, but it coerces incoming ids with Number(), so it accepts an error with
      id "1" as the answer to request 1.
    cites:
    - dist/esm/shared/protocol.js:450
    - dist/esm/shared/protocol.js:396
    scenarios: |
      - rule: jsonrpc.error-id
        subject: client
        name: coerced
        kind: tolerates
        title: The client takes an error with the string id "1" as the answer to its request 1
        vary: {id: {fault: "1", control: 1}}
        answers: {tools/list: hold}
        steps:
          - {start: {request: tools/list}, as: op}
          - {await: {received: {method: tools/list, id: 1}}, as: call}
          - send: {id: $id, error: {code: -32050, message: boom}}
          - {await: {raised: {as: op}}, within: 1000}
        gap-if: {raised: {as: op, code: -32050}}
        transports: [stdio]
  jsonrpc.error-id.server.2025-11-25:
    verdict: omitted
    reason: The HTTP transport hard-codes id null in its errors, even for a well-formed request it has parsed, such as a second
      initialize.
    cites:
    - dist/esm/server/webStandardStreamableHttp.js:86
    - dist/esm/server/webStandardStreamableHttp.js:427
    scenarios: |
      - rule: jsonrpc.error-id
        subject: server
        name: second-initialize
        kind: violates
        title: The HTTP server refuses a well-formed request with an error whose id is null
        transports: [http]
        vary: {method: {fault: initialize, control: no/such}}
        steps:
          - call: {id: 71, method: $method, params: {protocolVersion: "2025-11-25", capabilities: {}, clientInfo: {name: peer, version: "1"}}}
        gap-if: {any: [{received: {error: $any, id: {$not: 71}}}, {received: {error: $any, id: $absent}}]}
        control-if: {received: {id: 71, error: $any}}
  jsonrpc.id-unique.client.2025-11-25:
    verdict: omitted
    reason: Own ids come from a counter, but a peer's reused id is not noticed and the request is handed to the application.
    cites:
    - dist/esm/shared/protocol.js:315
    - dist/esm/shared/protocol.js:637
    scenarios: |
      - rule: jsonrpc.id-unique
        subject: client
        kind: tolerates
        title: The client serves a request whose id was already used in the session
        app: {"on": {sampling/createMessage: []}}
        vary: {id: {fault: 71, control: 72}}
        steps:
          - call: {id: 71, method: ping}
          - send: {id: $id, method: sampling/createMessage, params: {messages: [{role: user, content: {type: text, text: hi}}], maxTokens: 5}}
          - {await: {handled: {method: sampling/createMessage}}, within: 1000}
        gap-if: {handled: {method: sampling/createMessage}}
  jsonrpc.id-unique.server.2025-11-25:
    verdict: omitted
    reason: Own ids come from a counter, but a peer's reused id is not noticed and the request is handed to the application.
    cites:
    - dist/esm/shared/protocol.js:315
    - dist/esm/shared/protocol.js:637
    scenarios: |
      - rule: jsonrpc.id-unique
        subject: server
        kind: tolerates
        title: The server serves a request whose id was already used in the session
        vary: {id: {fault: 71, control: 72}}
        steps:
          - call: {id: 71, method: ping}
          - send: {id: $id, method: tools/call, params: {name: probe, arguments: {}}}
          - {await: {handled: {method: tools/call}}, within: 1000}
        gap-if: {handled: {method: tools/call}}
  jsonrpc.invalid-request.client.2025-11-25:
    verdict: omitted
    reason: JSON that fails the message schema goes only to onerror; no -32600 is sent.
    cites:
    - dist/esm/client/stdio.js:133
    - dist/esm/client/streamableHttp.js:213
    - dist/esm/shared/stdio.js:26
    scenarios: |
      - rule: jsonrpc.invalid-request
        subject: client
        kind: violates
        title: The client does not answer an invalid request object with -32600
        vary: {method: {fault: 5, control: ping}}
        steps:
          - {send: {jsonrpc: "2.0", id: 71, method: $method}, raw: true}
          - {await: [{received: {id: 71}}, {received: {error: $any}}], within: 1000}
        gap-if: {not: {received: {error: {code: -32600}}}}
        control-if: {received: {id: 71, result: $any}}
  jsonrpc.invalid-request.server.2025-11-25:
    verdict: omitted
    reason: JSON that fails the message schema gets no answer on stdio and -32700 on HTTP, never -32600.
    cites:
    - dist/esm/server/stdio.js:44
    - dist/esm/server/webStandardStreamableHttp.js:417
    scenarios: |
      - rule: jsonrpc.invalid-request
        subject: server
        kind: violates
        title: The server does not answer an invalid request object with -32600
        vary: {method: {fault: 5, control: ping}}
        steps:
          - {send: {jsonrpc: "2.0", id: 71, method: $method}, raw: true}
          - {await: [{received: {id: 71}}, {received: {error: $any}}], within: 1000}
        gap-if: {not: {received: {error: {code: -32600}}}}
        control-if: {received: {id: 71, result: $any}}
  jsonrpc.notification-unanswered.client.2025-11-25:
    verdict: enforced
    reason: Notification dispatch never sends; unknown ones are ignored and failures go to onerror. HTTP-level refusals are
      those the transport allows.
    cites:
    - dist/esm/shared/protocol.js:276
    - dist/esm/shared/protocol.js:282
  jsonrpc.notification-unanswered.server.2025-11-25:
    verdict: enforced
    reason: Notification dispatch never sends; unknown ones are ignored and failures go to onerror. HTTP-level refusals are
      those the transport allows.
    cites:
    - dist/esm/shared/protocol.js:276
    - dist/esm/shared/protocol.js:282
  jsonrpc.unknown-method.client.2025-11-25:
    verdict: omitted
    reason: Normally -32601 is sent. With a task message queue, an unknown method carrying related-task metadata has its error
      queued, and tasks/result routes it to a local resolver, so the peer never gets it.
    cites:
    - dist/esm/shared/protocol.js:300
    - dist/esm/shared/protocol.js:60
    scenarios: |
      - rule: jsonrpc.unknown-method
        subject: client
        name: related-task
        kind: violates
        title: The client leaves an unknown method unanswered when the request names a related task
        app: {options: [tasks], "on": {sampling/createMessage: [{wait: gate}]}}
        steps:
          - {call: {method: sampling/createMessage, params: {messages: [{role: user, content: {type: text, text: hi}}], maxTokens: 5, task: {ttl: 60000}}}, as: made}
          - {send: {id: 71, method: no/such, params: {_meta: {io.modelcontextprotocol/related-task: {taskId: $made.result.task.taskId}}}}, only: fault}
          - {send: {id: 71, method: no/such, params: {}}, only: control}
          - do: {release: gate}
          - call: {id: 72, method: tasks/result, params: {taskId: $made.result.task.taskId}}
          - {await: {received: {id: 71}}, within: 1500}
        gap-if: {not: {received: {id: 71, error: $any}}}
        control-if: {received: {id: 71, error: {code: -32601}}}
  jsonrpc.unknown-method.server.2025-11-25:
    verdict: omitted
    reason: Normally -32601 is sent. With a task message queue, an unknown method carrying related-task metadata has its error
      queued, and tasks/result routes it to a local resolver, so the peer never gets it.
    cites:
    - dist/esm/shared/protocol.js:300
    - dist/esm/shared/protocol.js:60
    scenarios: |
      - rule: jsonrpc.unknown-method
        subject: server
        name: related-task
        kind: violates
        title: The server leaves an unknown method unanswered when the request names a related task
        app: {options: [tasks], tools: [{name: probe, inputSchema: {type: object}, execution: {taskSupport: optional}}], "on": {tools/call: [{wait: gate}]}}
        steps:
          - {call: {method: tools/call, params: {name: probe, arguments: {}, task: {ttl: 60000}}}, as: made}
          - {send: {id: 71, method: no/such, params: {_meta: {io.modelcontextprotocol/related-task: {taskId: $made.result.task.taskId}}}}, only: fault}
          - {send: {id: 71, method: no/such, params: {}}, only: control}
          - do: {release: gate}
          - call: {id: 72, method: tasks/result, params: {taskId: $made.result.task.taskId}}
          - {await: {received: {id: 71}}, within: 1500}
        gap-if: {not: {received: {id: 71, error: $any}}}
        control-if: {received: {id: 71, error: {code: -32601}}}
  lifecycle.initialize-first.client.2025-11-25:
    verdict: omitted
    reason: 'There is no initialization state: while initialize is unanswered the client serves sampling requests and sends
      tool calls.'
    cites:
    - dist/esm/shared/protocol.js:285
    - dist/esm/shared/protocol.js:619
    scenarios: |
      - rule: lifecycle.initialize-first
        subject: client
        kind: tolerates
        title: The client serves a sampling request before its initialize request is answered
        transports: [stdio]
        handshake: false
        app: {"on": {sampling/createMessage: []}}
        answers: {initialize: hold}
        steps:
          - start: {connect: {}}
          - {await: {received: {method: initialize}}, as: init}
          - {send: {id: $init.id, result: {protocolVersion: "2025-11-25", capabilities: {tools: {}}, serverInfo: {name: peer, version: "1"}}}, only: control}
          - {await: {received: {method: notifications/initialized}}, only: control}
          - send: {id: 71, method: sampling/createMessage, params: {messages: [{role: user, content: {type: text, text: hi}}], maxTokens: 5}}
          - {await: {received: {id: 71}}, within: 1000}
        gap-if: {handled: {method: sampling/createMessage}}
        control-if: {handled: {method: sampling/createMessage}}
      - rule: lifecycle.initialize-first
        subject: client
        name: early-call
        kind: permits
        title: The client lets the application call a tool before initialize is answered
        transports: [stdio]
        handshake: false
        answers: {initialize: hold}
        steps:
          - start: {connect: {}}
          - {await: {received: {method: initialize}}, as: init}
          - {send: {id: $init.id, result: {protocolVersion: "2025-11-25", capabilities: {tools: {}}, serverInfo: {name: peer, version: "1"}}}, only: control}
          - {await: {received: {method: notifications/initialized}}, only: control}
          - start: {request: tools/call, params: {name: probe, arguments: {}}}
          - {await: {received: {method: tools/call}}, within: 1000}
        gap-if: {received: {method: tools/call}}
        control-if: {received: {method: tools/call}}
  lifecycle.initialize-first.server.2025-11-25:
    verdict: omitted
    reason: Requests are dispatched with no check of initialization; on stdio a tool runs before any initialize.
    cites:
    - dist/esm/shared/protocol.js:285
    - dist/esm/server/index.js:53
    scenarios: |
      - rule: lifecycle.initialize-first
        subject: server
        kind: tolerates
        title: The server runs a tool before any initialize request
        transports: [stdio]
        handshake: false
        steps:
          - {call: {method: initialize, params: {protocolVersion: "2025-11-25", capabilities: {}, clientInfo: {name: peer, version: "1"}}}, only: control}
          - {send: {method: notifications/initialized}, only: control}
          - call: {method: tools/call, params: {name: probe, arguments: {}}}
        gap-if: {handled: {method: tools/call}}
        control-if: {handled: {method: tools/call}}
  lifecycle.negotiated-capabilities.client.2025-11-25:
    verdict: omitted
    reason: The peer's capabilities are checked before a request only with enforceStrictCapabilities, which is off by default.
    cites:
    - dist/esm/shared/protocol.js:623
    scenarios: |
      - rule: lifecycle.negotiated-capabilities
        subject: client
        kind: permits
        title: The client sends prompts/list to a server that declared no prompts
        vary: {caps: {fault: {tools: {}}, control: {tools: {}, prompts: {}}}}
        capabilities: $caps
        steps:
          - do: {request: prompts/list}
        gap-if: {received: {method: prompts/list}}
  lifecycle.negotiated-capabilities.server.2025-11-25:
    verdict: omitted
    reason: The peer's capabilities are checked before a request only with enforceStrictCapabilities, which is off by default.
    cites:
    - dist/esm/shared/protocol.js:623
    scenarios: |
      - rule: lifecycle.negotiated-capabilities
        subject: server
        kind: permits
        title: The server sends a sampling request to a client that declared no sampling
        vary: {caps: {fault: {}, control: {sampling: {}}}}
        capabilities: $caps
        app: {"on": {tools/call: [{request: sampling/createMessage, params: {messages: [{role: user, content: {type: text, text: hi}}], maxTokens: 5}}]}}
        steps:
          - call: {method: tools/call, params: {name: probe, arguments: {}}}
        gap-if: {received: {method: sampling/createMessage}}
  lifecycle.negotiated-version.client.2025-11-25:
    verdict: omitted
    reason: The agreed version only sets an HTTP header. In a 2024-11-05 session the client sends audio content, which that
      version lacks.
    cites:
    - dist/esm/client/index.js:266
    - dist/esm/client/index.js:311
    scenarios: |
      - rule: lifecycle.negotiated-version
        subject: client
        kind: permits
        title: The client sends audio content in a session negotiated at 2024-11-05, which has none
        transports: [stdio]
        handshake: false
        vary: {version: {fault: "2024-11-05", control: "2025-11-25"}}
        app: {"on": {sampling/createMessage: [{return: {role: assistant, model: m, content: {type: audio, data: AAAA, mimeType: audio/wav}}}]}}
        answers: {initialize: {result: {protocolVersion: $version, capabilities: {tools: {}}, serverInfo: {name: peer, version: "1"}}}}
        steps:
          - do: {connect: {}}
          - call: {method: sampling/createMessage, params: {messages: [{role: user, content: {type: text, text: hi}}], maxTokens: 5}}
        gap-if: {received: {result: {content: {type: audio}}}}
  lifecycle.negotiated-version.server.2025-11-25:
    verdict: omitted
    reason: The agreed version is not stored. In a 2024-11-05 session the server sends audio content, which that version lacks.
    cites:
    - dist/esm/server/index.js:274
    - dist/esm/server/index.js:138
    scenarios: |
      - rule: lifecycle.negotiated-version
        subject: server
        kind: permits
        title: The server sends audio content in a session negotiated at 2024-11-05, which has none
        transports: [stdio]
        handshake: false
        vary: {version: {fault: "2024-11-05", control: "2025-11-25"}}
        app: {"on": {tools/call: [{return: {content: [{type: audio, data: AAAA, mimeType: audio/wav}]}}]}}
        steps:
          - call: {method: initialize, params: {protocolVersion: $version, capabilities: {}, clientInfo: {name: peer, version: "1"}}}
          - send: {method: notifications/initialized}
          - call: {method: tools/call, params: {name: probe, arguments: {}}}
        gap-if: {all: [{received: {result: {protocolVersion: $version}}}, {received: {result: {content: [{type: audio}]}}}]}
  lifecycle.version-countered.server.2025-11-25:
    verdict: enforced
    reason: An unsupported version is answered with the latest supported one.
    cites:
    - dist/esm/server/index.js:274
  lifecycle.version-echoed.server.2025-11-25:
    verdict: enforced
    reason: A supported version is echoed.
    cites:
    - dist/esm/server/index.js:274
  progress.stops-after-completion.client.2025-11-25:
    verdict: omitted
    reason: Sending checks only whether the request was aborted, not whether it was answered, so progress goes out after the
      response.
    cites:
    - dist/esm/shared/protocol.js:323
    - dist/esm/shared/protocol.js:879
    scenarios: |
      - rule: progress.stops-after-completion
        subject: client
        kind: permits
        title: The client lets the application report progress on a request that it has answered
        app: {"on": {sampling/createMessage: [{wait: gate}]}}
        steps:
          - send: {id: 71, method: sampling/createMessage, params: {messages: [{role: user, content: {type: text, text: hi}}], maxTokens: 5, _meta: {progressToken: tok}}}
          - await: {handled: {method: sampling/createMessage}}
          - {do: {notify: notifications/progress, params: {progressToken: tok, progress: 1}}, only: control}
          - do: {release: gate}
          - await: {received: {id: 71, result: $any}}
          - {do: {notify: notifications/progress, params: {progressToken: tok, progress: 1}}, only: fault}
        gap-if: {order: [{received: {id: 71, result: $any}}, {received: {method: notifications/progress, params: {progressToken: tok}}}]}
        control-if: {received: {method: notifications/progress, params: {progressToken: tok}}}
  progress.stops-after-completion.server.2025-11-25:
    verdict: omitted
    reason: Sending checks only whether the request was aborted, not whether it was answered, so progress goes out after the
      response.
    cites:
    - dist/esm/shared/protocol.js:323
    - dist/esm/shared/protocol.js:879
    scenarios: |
      - rule: progress.stops-after-completion
        subject: server
        kind: permits
        title: The server lets the application report progress on a request that it has answered
        app: {"on": {tools/call: [{wait: gate}]}}
        steps:
          - send: {id: 71, method: tools/call, params: {name: probe, arguments: {}, _meta: {progressToken: tok}}}
          - await: {handled: {method: tools/call}}
          - {do: {progress: 1}, only: control}
          - do: {release: gate}
          - await: {received: {id: 71, result: $any}}
          - {do: {progress: 1}, only: fault}
        gap-if: {order: [{received: {id: 71, result: $any}}, {received: {method: notifications/progress, params: {progressToken: tok}}}]}
        control-if: {received: {method: notifications/progress, params: {progressToken: tok}}}
  progress.task-keeps-token.client.2025-11-25:
    verdict: enforced
    reason: The progress handler stays registered after a CreateTaskResult, and a handler keeps its original token and can
      still send. A scenario for the requestor side conformed.
    cites:
    - dist/esm/shared/protocol.js:479
    - dist/esm/shared/protocol.js:483
    - dist/esm/shared/protocol.js:321
  progress.task-keeps-token.server.2025-11-25:
    verdict: omitted
    reason: Over HTTP a handler's notifications are tied to the request's stream, which is forgotten once CreateTaskResult
      is sent. Progress for the running task then throws and is lost, though a GET stream is open.
    cites:
    - dist/esm/server/webStandardStreamableHttp.js:699
    - dist/esm/server/webStandardStreamableHttp.js:745
    - dist/esm/shared/protocol.js:326
    scenarios: |
      - rule: progress.task-keeps-token
        subject: server
        kind: drops
        title: The HTTP server cannot report a task's progress under its token once CreateTaskResult is returned
        transports: [http]
        app: {options: [tasks], tools: [{name: probe, inputSchema: {type: object}, execution: {taskSupport: optional}}], "on": {tools/call: [{wait: gate}, {progress: 1}]}}
        vary: {task: {fault: {ttl: 60000}, control: $absent}}
        steps:
          - {http: GET, as: listen}
          - send: {id: 71, method: tools/call, params: {name: probe, arguments: {}, task: $task, _meta: {progressToken: tok}}}
          - await: {handled: {method: tools/call}}
          - {await: {received: {id: 71, result: {task: {status: working}}}}, only: fault}
          - do: {release: gate}
          - {await: {received: {method: notifications/progress}}, within: 1000}
        gap-if: {not: {received: {method: notifications/progress, params: {progressToken: tok}}}}
        control-if: {received: {method: notifications/progress, params: {progressToken: tok}}}
  prompts.embedded-content.server.2025-11-25:
    verdict: omitted
    reason: prompts/get results are not validated, so an embedded resource with a non-Base64 blob, or with neither text nor
      blob, is sent.
    cites:
    - dist/esm/server/mcp.js:443
    - dist/esm/server/index.js:149
    scenarios: |
      - rule: prompts.embedded-content
        subject: server
        name: not-base64
        kind: permits
        title: The server sends a prompt whose embedded resource has a blob that is not Base64
        vary: {blob: {fault: "!!not base64!!", control: AAAA}}
        app:
          prompts: [{name: p}]
          "on": {prompts/get: [{return: {messages: [{role: user, content: {type: resource, resource: {uri: "test://a", mimeType: image/png, blob: $blob}}}]}}]}
        steps:
          - call: {method: prompts/get, params: {name: p}}
        gap-if: {received: {result: {messages: [{content: {type: resource, resource: {blob: $blob, text: $absent}}}]}}}
      - rule: prompts.embedded-content
        subject: server
        name: no-content
        kind: permits
        title: The server sends a prompt whose embedded resource has neither text nor blob
        vary: {blob: {fault: $absent, control: AAAA}}
        app:
          prompts: [{name: p}]
          "on": {prompts/get: [{return: {messages: [{role: user, content: {type: resource, resource: {uri: "test://a", mimeType: image/png, blob: $blob}}}]}}]}
        steps:
          - call: {method: prompts/get, params: {name: p}}
        gap-if: {received: {result: {messages: [{content: {type: resource, resource: {blob: $blob, text: $absent}}}]}}}
  resources.capability.server.2025-11-25:
    verdict: enforced
    reason: McpServer declares resources when one is registered; the low-level Server refuses list and read handlers without
      the capability.
    cites:
    - dist/esm/server/mcp.js:339
    - dist/esm/server/index.js:235
  roots.list-changed.client.2025-11-25:
    verdict: not-applicable
    reason: The SDK holds no roots, so only the application knows when they change; it offers sendRootsListChanged().
    cites:
    - dist/esm/client/index.js:620
  sampling.capability.client.2025-11-25:
    verdict: enforced
    reason: Registering a sampling handler throws unless the capability is declared.
    cites:
    - dist/esm/client/index.js:417
    - dist/esm/shared/protocol.js:888
  stdio.stdin-only-messages.client.2025-11-25:
    verdict: omitted
    reason: 'Outgoing messages are not validated: a roots/list handler that returns a non-object makes the client write a
      response that is no valid MCP message.'
    cites:
    - dist/esm/client/stdio.js:178
    - dist/esm/shared/protocol.js:387
    scenarios: |
      - rule: stdio.stdin-only-messages
        subject: client
        kind: permits
        title: The client writes a response whose result is not an object, which is no valid MCP message
        transports: [stdio]
        vary: {result: {fault: oops, control: {roots: []}}}
        app: {"on": {roots/list: [{return: $result}]}}
        steps:
          - send: {id: 71, method: roots/list}
          - {await: {received: {id: 71}}, within: 1000}
        gap-if: {received: {id: 71, result: $result}}
  stdio.stdout-only-messages.server.2025-11-25:
    verdict: omitted
    reason: 'Outgoing messages are not validated: a prompt handler that returns a non-object makes the server write a response
      that is no valid MCP message.'
    cites:
    - dist/esm/server/stdio.js:65
    - dist/esm/shared/protocol.js:387
    scenarios: |
      - rule: stdio.stdout-only-messages
        subject: server
        kind: permits
        title: The server writes a response whose result is not an object, which is no valid MCP message
        transports: [stdio]
        vary: {result: {fault: oops, control: {messages: []}}}
        app: {prompts: [{name: p}], "on": {prompts/get: [{return: $result}]}}
        steps:
          - send: {id: 71, method: prompts/get, params: {name: p}}
          - {await: {received: {id: 71}}, within: 1000}
        gap-if: {received: {id: 71, result: $result}}
  tasks.cancel-sets-status.client.2025-11-25:
    verdict: enforced
    reason: tasks/cancel awaits the change to cancelled before it answers.
    cites:
    - dist/esm/shared/protocol.js:147
  tasks.cancel-sets-status.server.2025-11-25:
    verdict: enforced
    reason: tasks/cancel awaits the change to cancelled before it answers.
    cites:
    - dist/esm/shared/protocol.js:147
  tasks.cancelled-stays.client.2025-11-25:
    verdict: enforced
    reason: The store refuses a result or a status change for a terminal task. A scenario conformed.
    cites:
    - dist/esm/experimental/tasks/stores/in-memory.js:76
    - dist/esm/experimental/tasks/stores/in-memory.js:111
    - dist/esm/shared/protocol.js:1063
  tasks.cancelled-stays.server.2025-11-25:
    verdict: enforced
    reason: The store refuses a result or a status change for a terminal task. A scenario conformed.
    cites:
    - dist/esm/experimental/tasks/stores/in-memory.js:76
    - dist/esm/experimental/tasks/stores/in-memory.js:111
    - dist/esm/shared/protocol.js:1063
  tasks.capability.client.2025-11-25:
    verdict: enforced
    reason: A task-augmented sampling or elicitation request is not run unless the capability for it is declared.
    cites:
    - dist/esm/shared/protocol.js:364
    - dist/esm/client/index.js:453
    - dist/esm/experimental/tasks/helpers.js:50
  tasks.capability.server.2025-11-25:
    verdict: enforced
    reason: A task-augmented tool call is not run unless the capability for it is declared.
    cites:
    - dist/esm/shared/protocol.js:364
    - dist/esm/server/index.js:268
    - dist/esm/experimental/tasks/helpers.js:24
  tasks.id-from-receiver.client.2025-11-25:
    verdict: enforced
    reason: The receiver's store generates a random id.
    cites:
    - dist/esm/experimental/tasks/stores/in-memory.js:34
    - dist/esm/experimental/tasks/stores/in-memory.js:30
  tasks.id-from-receiver.server.2025-11-25:
    verdict: enforced
    reason: The receiver's store generates a random id.
    cites:
    - dist/esm/experimental/tasks/stores/in-memory.js:34
    - dist/esm/experimental/tasks/stores/in-memory.js:30
  tasks.input-request-related.client.2025-11-25:
    verdict: enforced
    reason: A request made for a task (the relatedTask option, or inherited from the request in hand) gets the related-task
      metadata. A server scenario conformed; the client shares the code.
    cites:
    - dist/esm/shared/protocol.js:666
    - dist/esm/shared/protocol.js:339
  tasks.input-request-related.server.2025-11-25:
    verdict: enforced
    reason: A request made for a task (the relatedTask option, or inherited from the request in hand) gets the related-task
      metadata. A server scenario conformed; the client shares the code.
    cites:
    - dist/esm/shared/protocol.js:666
    - dist/esm/shared/protocol.js:339
  tasks.invalid-cursor-error.client.2025-11-25:
    verdict: omitted
    reason: An unknown string gets -32602, but a non-string cursor fails parsing outside the try and gets -32603, and an empty
      cursor that was never issued gets the first page.
    cites:
    - dist/esm/shared/protocol.js:890
    - dist/esm/shared/protocol.js:398
    - dist/esm/experimental/tasks/stores/in-memory.js:136
    scenarios: |
      - rule: tasks.invalid-cursor-error
        subject: client
        name: number
        kind: violates
        title: The client does not answer a cursor that is no string in tasks/list with -32602
        app: {options: [tasks]}
        vary: {cursor: {fault: 5, control: $absent}}
        steps:
          - call: {id: 71, method: tasks/list, params: {cursor: $cursor}}
        gap-if: {any: [{received: {id: 71, result: $any}}, {received: {id: 71, error: {code: {$not: -32602}}}}]}
        control-if: {received: {id: 71, result: {tasks: $any}}}
      - rule: tasks.invalid-cursor-error
        subject: client
        name: empty
        kind: violates
        title: The client does not answer an empty cursor that it never issued in tasks/list with -32602
        app: {options: [tasks]}
        vary: {cursor: {fault: "", control: $absent}}
        steps:
          - call: {id: 71, method: tasks/list, params: {cursor: $cursor}}
        gap-if: {any: [{received: {id: 71, result: $any}}, {received: {id: 71, error: {code: {$not: -32602}}}}]}
        control-if: {received: {id: 71, result: {tasks: $any}}}
  tasks.invalid-cursor-error.server.2025-11-25:
    verdict: omitted
    reason: An unknown string gets -32602, but a non-string cursor fails parsing outside the try and gets -32603, and an empty
      cursor that was never issued gets the first page.
    cites:
    - dist/esm/shared/protocol.js:890
    - dist/esm/shared/protocol.js:398
    - dist/esm/experimental/tasks/stores/in-memory.js:136
    scenarios: |
      - rule: tasks.invalid-cursor-error
        subject: server
        name: number
        kind: violates
        title: The server does not answer a cursor that is no string in tasks/list with -32602
        app: {options: [tasks]}
        vary: {cursor: {fault: 5, control: $absent}}
        steps:
          - call: {id: 71, method: tasks/list, params: {cursor: $cursor}}
        gap-if: {any: [{received: {id: 71, result: $any}}, {received: {id: 71, error: {code: {$not: -32602}}}}]}
        control-if: {received: {id: 71, result: {tasks: $any}}}
      - rule: tasks.invalid-cursor-error
        subject: server
        name: empty
        kind: violates
        title: The server does not answer an empty cursor that it never issued in tasks/list with -32602
        app: {options: [tasks]}
        vary: {cursor: {fault: "", control: $absent}}
        steps:
          - call: {id: 71, method: tasks/list, params: {cursor: $cursor}}
        gap-if: {any: [{received: {id: 71, result: $any}}, {received: {id: 71, error: {code: {$not: -32602}}}}]}
        control-if: {received: {id: 71, result: {tasks: $any}}}
  tasks.result-same-error.client.2025-11-25:
    verdict: omitted
    reason: A task can store only a result, and tasks/result always returns it as a success. There is no way to store a JSON-RPC
      error, so the application must turn it into a result and the error is lost.
    cites:
    - dist/esm/shared/protocol.js:106
    - dist/esm/shared/protocol.js:1037
    - dist/esm/experimental/tasks/stores/in-memory.js:79
    scenarios: |
      - rule: tasks.result-same-error
        subject: client
        kind: violates
        title: The client answers tasks/result with a success although the same request, sent plainly, gives a JSON-RPC error
        app: {options: [tasks], "on": {sampling/createMessage: [{raise: boom, code: -32050}]}}
        steps:
          - call: {id: 70, method: sampling/createMessage, params: {messages: [{role: user, content: {type: text, text: hi}}], maxTokens: 5}}
          - {call: {method: sampling/createMessage, params: {messages: [{role: user, content: {type: text, text: hi}}], maxTokens: 5, task: {ttl: 60000}}}, as: made, only: fault}
          - {call: {id: 71, method: tasks/result, params: {taskId: $made.result.task.taskId}}, only: fault}
        gap-if:
          all:
            - received: {id: 70, error: {code: -32050}}
            - any: [{received: {id: 71, result: $any}}, {received: {id: 71, error: {code: {$not: -32050}}}}]
        control-if: {received: {id: 70, error: {code: -32050}}}
  tasks.result-same-error.server.2025-11-25:
    verdict: omitted
    reason: A task can store only a result, and tasks/result always returns it as a success. There is no way to store a JSON-RPC
      error, so the application must turn it into a result and the error is lost.
    cites:
    - dist/esm/shared/protocol.js:106
    - dist/esm/shared/protocol.js:1037
    - dist/esm/experimental/tasks/stores/in-memory.js:79
    scenarios: |
      - rule: tasks.result-same-error
        subject: server
        kind: violates
        title: The server answers tasks/result with a success although the same request, sent plainly, gives a JSON-RPC error
        app: {api: low, options: [tasks], tools: [{name: probe, inputSchema: {type: object}, execution: {taskSupport: optional}}], "on": {tools/call: [{raise: boom, code: -32050}]}}
        steps:
          - call: {id: 70, method: tools/call, params: {name: probe, arguments: {}}}
          - {call: {method: tools/call, params: {name: probe, arguments: {}, task: {ttl: 60000}}}, as: made, only: fault}
          - {call: {id: 71, method: tasks/result, params: {taskId: $made.result.task.taskId}}, only: fault}
        gap-if:
          all:
            - received: {id: 70, error: {code: -32050}}
            - any: [{received: {id: 71, result: $any}}, {received: {id: 71, error: {code: {$not: -32050}}}}]
        control-if: {received: {id: 70, error: {code: -32050}}}
  tasks.terminal-is-final.client.2025-11-25:
    verdict: enforced
    reason: The store and the protocol layer refuse any change from a terminal status.
    cites:
    - dist/esm/experimental/tasks/stores/in-memory.js:76
    - dist/esm/experimental/tasks/stores/in-memory.js:111
    - dist/esm/shared/protocol.js:1063
    - dist/esm/shared/protocol.js:144
  tasks.terminal-is-final.server.2025-11-25:
    verdict: enforced
    reason: The store and the protocol layer refuse any change from a terminal status.
    cites:
    - dist/esm/experimental/tasks/stores/in-memory.js:76
    - dist/esm/experimental/tasks/stores/in-memory.js:111
    - dist/esm/shared/protocol.js:1063
    - dist/esm/shared/protocol.js:144
  tasks.tool-needs-capability.client.2025-11-25:
    verdict: omitted
    reason: An explicit task is checked against the server capability only with enforceStrictCapabilities, which is off by
      default.
    cites:
    - dist/esm/shared/protocol.js:623
    - dist/esm/shared/protocol.js:628
    - dist/esm/client/index.js:495
    scenarios: |
      - rule: tasks.tool-needs-capability
        subject: client
        kind: permits
        title: The client sends a task-augmented tool call to a server that declared no tasks
        vary: {caps: {fault: {tools: {}}, control: {tools: {}, tasks: {requests: {tools: {call: {}}}}}}}
        capabilities: $caps
        answers:
          tools/call: hold
          tools/list: {result: {tools: [{name: probe, inputSchema: {type: object}, execution: {taskSupport: optional}}]}}
        steps:
          - do: {request: tools/list}
          - start: {request: tools/call, params: {name: probe, arguments: {}, task: {ttl: 60000}}}
          - {await: {received: {method: tools/call}}, within: 1000}
        gap-if: {received: {method: tools/call, params: {task: $any}}}
  tasks.undeclared-ignored.client.2025-11-25:
    verdict: omitted
    reason: Without the capability, a request with a task field is refused with -32603 rather than served plainly.
    cites:
    - dist/esm/shared/protocol.js:364
    - dist/esm/experimental/tasks/helpers.js:20
    scenarios: |
      - rule: tasks.undeclared-ignored
        subject: client
        kind: violates
        title: The client declares no tasks, yet refuses a request because of its task field
        app: {capabilities: {sampling: {}}, "on": {sampling/createMessage: []}}
        vary: {task: {fault: {ttl: 60000}, control: $absent}}
        steps:
          - call: {id: 71, method: sampling/createMessage, params: {messages: [{role: user, content: {type: text, text: hi}}], maxTokens: 5, task: $task}}
        gap-if: {received: {id: 71, error: $any}}
        control-if: {received: {id: 71, result: {content: $any}}}
  tasks.undeclared-ignored.server.2025-11-25:
    verdict: omitted
    reason: Without the capability, a request with a task field is refused with -32603 rather than served plainly.
    cites:
    - dist/esm/shared/protocol.js:364
    - dist/esm/experimental/tasks/helpers.js:20
    scenarios: |
      - rule: tasks.undeclared-ignored
        subject: server
        kind: violates
        title: The server declares no tasks, yet refuses a request because of its task field
        app: {capabilities: {tools: {}}, "on": {tools/call: []}}
        vary: {task: {fault: {ttl: 60000}, control: $absent}}
        steps:
          - call: {id: 71, method: tools/call, params: {name: probe, arguments: {}, task: $task}}
        gap-if: {received: {id: 71, error: $any}}
        control-if: {received: {id: 71, result: {content: $any}}}
reviews:
  base.utf-8.client.2025-11-25.d4cb1db1bf:
    verdict: forbidden
    reason: The peer's request holds a stray 0xFF byte, so it is not UTF-8 and the peer may not send it. On both transports
      the client swapped the byte for U+FFFD, gave the request to the sampling handler and answered with a result. That is
      accepting a forbidden message and passing it on.
  base.utf-8.server.2025-11-25.6ad55030ee:
    verdict: forbidden
    reason: The test's raw line holds a byte that cannot occur in UTF-8. The log does not echo that line, but on both transports
      the tool handler ran and request 71 got a normal result, so the server took the badly encoded message and acted on it.
  cancellation.not-for-tasks.client.2025-11-25.27ea95c799:
    verdict: forbidden
    reason: The server declared task support for tool calls, the call carried a task field, and the application only aborted
      it. The SDK itself then sent notifications/cancelled for that request on both transports. No task id existed yet, but
      the rule covers the augmented request and has no exception for that window; the SDK could have waited for the id or
      sent nothing.
  cancellation.not-for-tasks.server.2025-11-25.00440a8258:
    verdict: forbidden
    reason: The client declared task support for sampling and the server's request carried a task field. When the application
      aborted it, the SDK chose notifications/cancelled on both transports. The task had not been created yet, but the rule
      rules out that notification for any task-augmented request, whatever its stage.
  cancellation.own-request.client.2025-11-25.ed46054915:
    verdict: forbidden
    reason: The client had issued only ids 0 and 1, yet a cancellation for id 9999 went out on both transports and the application's
      call returned without error. A sender may cancel only requests it made earlier.
  cancellation.own-request.server.2025-11-25.6c2a4b10eb:
    verdict: forbidden
    reason: The server's only request had id 0. The application asked to cancel 9999, the SDK put that on the wire on both
      transports and raised nothing. The notification names a request the server never made.
  cancellation.request-id-present.client.2025-11-25.1c5cbf529a:
    verdict: forbidden
    reason: The session has no tasks and the only open request is an ordinary tool call, so a cancellation has to name its
      id. The SDK sent one with just a reason on both transports and the application saw no error.
  cancellation.request-id-present.server.2025-11-25.f462d28849:
    verdict: forbidden
    reason: The only request the server had open was a plain roots/list, and no tasks are in play. The SDK sent the application's
      cancellation with no requestId on both transports and raised nothing, although the id is required for ordinary requests.
  http.bad-version-400.server.2025-11-25.12e3a43673:
    verdict: allowed
    reason: The server did answer 200 to a nonsense version header, but only on initialize. The section defines that header
      for the requests that follow initialization, while initialize settles the version in its body, which was valid here.
      The 400 sentence taken alone has no exception, but reading it as limited to the later requests is fair, and the test
      tries none of those.
  http.client-reads-both.client.2025-11-25.fa9fcf1880:
    verdict: forbidden
    reason: HTTP media types are case-insensitive, so Application/JSON is the JSON answer that a client has to handle. The
      client raised an unexpected-content-type error and lost the result, while the same body with a lower-case type was delivered.
  http.ended-session-404.server.2025-11-25.26a9beaedb:
    verdict: forbidden
    reason: The application closed the session and that call returned. A later ping in the same session got status 200 with
      a stream that ended empty, which confirms nothing was serving the session any more; the DELETE got 200 too. After the
      server ends a session, such requests have to get 404.
  http.new-session-after-404.client.2025-11-25.ae89542256:
    verdict: forbidden
    reason: The ping carried session-1 and was answered with 404. The client raised a generic POST error, sent no new initialize,
      and sent the next request under session-1 again. It had to open a fresh session without the old id.
  http.session-id-sent.client.2025-11-25.efc96d80c5:
    verdict: forbidden
    reason: Initialization gave the client session-1. After a ping response carried a different id, the client sent tools/list
      with other-id. The rule ties every later request to the id from initialization and provides no way to replace it mid-session.
  icons.unsafe-scheme-rejected.client.2025-11-25.53e6979e21:
    verdict: allowed
    reason: The SDK only returned the tool list as data; nothing fetched, rendered or opened the icon. The rule is a precaution
      for whoever consumes icons, which can fairly be the application, and it can still refuse the URI before use. The rule
      also puts no ban on what the server sends, so the kind tolerates does not fit it.
  jsonrpc.error-id.client.2025-11-25.7a48206356:
    verdict: forbidden
    reason: The request had the number 1 as its id and the error came back with the string "1", which is a different JSON
      value and so not the id the peer had to repeat. The client matched it to the request anyway and raised that error to
      the application.
  jsonrpc.error-id.server.2025-11-25.70184ba514:
    verdict: forbidden
    reason: The second initialize was well-formed and had the readable id 71; the server parsed it far enough to say it was
      already initialized. Its JSON-RPC error has id null. The only exception is an id that cannot be read, and sending the
      error with HTTP 400 does not create another.
  jsonrpc.id-unique.client.2025-11-25.53db6b866d:
    verdict: forbidden
    reason: The peer used id 71 for a ping and again for a sampling request in the same session, which a requester may not
      do even after the first is answered. On both transports the client ran the handler and returned a result.
  jsonrpc.id-unique.server.2025-11-25.1c5096ce4b:
    verdict: forbidden
    reason: The peer sent a ping with id 71 and then a tool call with the same id in one session. That reuse is banned for
      the sender, and on both transports the server ran the tool and answered it normally.
  jsonrpc.invalid-request.client.2025-11-25.07656d0c8d:
    verdict: forbidden
    reason: The message is valid JSON with an id but a numeric method, so it is an invalid request and no notification. JSON-RPC
      has the receiver answer that with -32600, and the client is the receiver here. On both transports it only reported a
      local validation error and sent nothing back.
  jsonrpc.invalid-request.server.2025-11-25.74aa0bc41d:
    verdict: forbidden
    reason: The message parses as JSON and has id 71, but its method is a number, which JSON-RPC answers with -32600. Over
      stdio the server sent no reply. Over HTTP it replied with -32700, the code for text that cannot be parsed as JSON, which
      is not this case.
  jsonrpc.unknown-method.client.2025-11-25.e260e5f94d:
    verdict: forbidden
    reason: Request 71 names an unknown method and a live related task. On both transports it never got a response, even after
      the task finished and tasks/result was answered; the SDK's own error about a missing handler for 71 shows the reply
      was lost rather than delayed. The control gets -32601, and task metadata does not lift the duty to answer.
  jsonrpc.unknown-method.server.2025-11-25.99e3b5ebb0:
    verdict: forbidden
    reason: With related-task metadata, the unknown-method request 71 got no response on either transport, while the control
      got -32601. The test also collected the task's result, at which point the SDK logged a missing handler for 71 and still
      sent nothing. JSON-RPC requires an error response to that request.
  lifecycle.initialize-first.client.2025-11-25.22e2bd3c96:
    verdict: allowed
    reason: The first message on the connection was the client's initialize request, so initialization did come first. The
      peer then sent a sampling request while that phase was open. The same section treats such early server requests separately
      and only advises against them, so this MUST does not forbid what the client accepted.
  lifecycle.initialize-first.client.2025-11-25.dc4a241e21:
    verdict: allowed
    reason: The client sent initialize first and the tool call only afterwards, while the answer was pending. The section
      deals with exactly that case at SHOULD NOT strength. The MUST about which interaction opens the connection is met on
      a fair reading.
  lifecycle.initialize-first.server.2025-11-25.f640936671:
    verdict: forbidden
    reason: The very first message from the peer was tools/call, and no initialize was ever sent. The server ran the tool
      and returned its result. Here initialization was skipped altogether rather than overlapped, which the rule forbids,
      and the server acted on it.
  lifecycle.negotiated-capabilities.client.2025-11-25.6e68968fc2:
    verdict: forbidden
    reason: The server declared only tools. On both transports the client still sent the application's prompts/list and raised
      no error, which uses a capability that was not negotiated.
  lifecycle.negotiated-capabilities.server.2025-11-25.aed9b85ad8:
    verdict: forbidden
    reason: The client declared no capabilities at all. On both transports the server sent the application's sampling/createMessage
      and returned the answer without an error, so it let the application use sampling although it was not negotiated.
  lifecycle.negotiated-version.client.2025-11-25.ca21de34e4:
    verdict: forbidden
    reason: The server answered with 2024-11-05 and the client went on with it. Sampling results in that revision hold text
      or images only; audio came later. The SDK sent the application's audio result with no error, so the message does not
      fit the agreed version.
  lifecycle.negotiated-version.server.2025-11-25.175ebffb59:
    verdict: forbidden
    reason: The server itself confirmed 2024-11-05, a revision whose tool results have no audio content type. It then sent
      the application's audio block unchanged and raised nothing, so the result is invalid in the version both sides agreed
      on.
  progress.stops-after-completion.client.2025-11-25.5634c6b0b2:
    verdict: forbidden
    reason: Request 71 was an ordinary request, and its result had already reached the peer. The application then reported
      progress under its token, and on both transports the SDK sent the notification without an error. Progress has to end
      once the request is done.
  progress.stops-after-completion.server.2025-11-25.4a48e108de:
    verdict: forbidden
    reason: In the stdio log the result of the plain tool call 71 goes out first and a progress notification with its token
      follows, with the application's call returning normally. That is progress after completion. The file shows no HTTP log,
      so this verdict covers stdio only.
  progress.task-keeps-token.server.2025-11-25.f2e598abc4:
    verdict: forbidden
    reason: The task was still working when the application reported progress, so the original token was still valid. The
      SDK raised an error about having no connection for request 71 and sent nothing, although a GET stream was open and carried
      the status notification just after. A receiver may choose to send no progress, but here the application chose to and
      the SDK refused a valid message.
  prompts.embedded-content.server.2025-11-25.59bebfc0b9:
    verdict: forbidden
    reason: The embedded resource has no text, and its blob holds exclamation marks, which are not Base64. The server sent
      it unchanged on both transports with no error, so the resource has neither of the two permitted forms of content.
  prompts.embedded-content.server.2025-11-25.da46c08f9d:
    verdict: forbidden
    reason: On both transports the server sent an embedded resource with only a URI and a MIME type and raised no error. One
      of text or blob is required, and it has neither.
  stdio.stdin-only-messages.client.2025-11-25.1b82a79f91:
    verdict: forbidden
    reason: The handler returned a bare string and the client wrote it to the server's input as the result of request 71,
      with no error. An MCP result has to be an object, so the line is acceptable JSON-RPC but not a valid MCP message.
  stdio.stdout-only-messages.server.2025-11-25.b518ddf0a4:
    verdict: forbidden
    reason: The prompt handler returned a bare string and the server wrote it to standard output as the result, raising nothing.
      MCP results are always objects, so that line is not a valid MCP message.
  tasks.invalid-cursor-error.client.2025-11-25.1a4c6b9a09:
    verdict: forbidden
    reason: The client declared task listing and got a cursor that is a number, which is invalid since cursors are strings.
      Its own error text blames the cursor, yet on both transports the code is -32603 where -32602 is required.
  tasks.invalid-cursor-error.client.2025-11-25.b66d65e87b:
    verdict: allowed
    reason: The client treated the empty cursor as the start of the list and returned the first page. Cursors are opaque strings
      whose meaning the receiver decides, and the rule neither calls the empty string invalid nor makes a receiver track which
      cursors it handed out. Taking it as a valid starting position is a fair reading, so the test does not establish a bad
      cursor.
  tasks.invalid-cursor-error.server.2025-11-25.ac9d2a2175:
    verdict: forbidden
    reason: A numeric cursor is invalid because cursors are strings, and the server's error text says as much. It declared
      task listing, yet on both transports it answered with the internal-error code -32603 instead of -32602.
  tasks.invalid-cursor-error.server.2025-11-25.c79246a0ce:
    verdict: allowed
    reason: The server answered the empty cursor with the first page, as it does with no cursor. The empty string has the
      right type, and which strings denote a position is the receiver's own choice. One could call a cursor that was never
      handed out nonexistent, but it is also fair to let it mean the beginning, and then no error is due.
  tasks.result-same-error.client.2025-11-25.dc6e1ca7d4:
    verdict: unclear
    reason: 'On the wire this breaks the rule: the plain request gives error -32050, while tasks/result gives a success. But
      that success is shaped like a tool result, with isError, although the request was sampling. That suggests the test application''s
      task glue caught the exception and stored this result itself. The log does not show who built it, or whether the SDK
      offers a way to store an error, so I cannot tell that the SDK is at fault with a well-behaved application.'
  tasks.result-same-error.server.2025-11-25.fbf9510554:
    verdict: unclear
    reason: The plain call gives error -32050 and tasks/result gives a success with isError, a mismatch the rule does not
      allow. But the test uses the low-level API, which in the plain call does not turn exceptions into isError results, so
      the conversion may come from the application's own task glue storing that result. The log does not show who built it,
      or whether the SDK offers a way to store an error, so I cannot tell that the kind violates fits.
  tasks.tool-needs-capability.client.2025-11-25.2d7a1e9509:
    verdict: forbidden
    reason: The server declared only tools and no task capability. On both transports the client sent the application's tool
      call with a task field and raised nothing. The tool's optional task support makes no difference when the capability
      is missing.
  tasks.undeclared-ignored.client.2025-11-25.7fbcbf8e0b:
    verdict: forbidden
    reason: The client declared sampling but no tasks, so it had to disregard the task field and serve the request as usual.
      On both transports it answered -32603 about task creation without running the handler, while the same request without
      the field succeeded.
  tasks.undeclared-ignored.server.2025-11-25.02d1af2cab:
    verdict: forbidden
    reason: The server declared no task capability, so the task field on the tool call had to be disregarded. On both transports
      it refused the call with -32603 and never ran the tool, while the control without the field got a result.
