# Model-labelled. A coding agent that had not seen the library wrote the answers, and another the reviews.
version: 1
# The questions on which the library showed a gap before it took over any of these scenarios.
library:
- http.new-session-after-404.client.2025-11-25
- icons.unsafe-scheme-rejected.client.2025-11-25
- jsonrpc.error-id.server.2025-11-25
- jsonrpc.id-unique.server.2025-11-25
- jsonrpc.invalid-request.client.2025-11-25
- jsonrpc.invalid-request.server.2025-11-25
- jsonrpc.unknown-method.client.2025-11-25
- jsonrpc.unknown-method.server.2025-11-25
- lifecycle.initialize-first.server.2025-11-25
- lifecycle.negotiated-capabilities.client.2025-11-25
- lifecycle.negotiated-capabilities.server.2025-11-25
- lifecycle.negotiated-version.server.2025-11-25
- progress.stops-after-completion.server.2025-11-25
- prompts.embedded-content.server.2025-11-25
- tasks.cancelled-stays.server.2025-11-25
- tasks.capability.server.2025-11-25
- tasks.invalid-cursor-error.server.2025-11-25
- tasks.tool-needs-capability.client.2025-11-25
- tasks.undeclared-ignored.client.2025-11-25
answers:
  base.core-support.client.2025-11-25:
    verdict: enforced
    reason: The session implements JSON-RPC messaging and the initialize handshake.
    cites:
    - mcp/client/session.py:148
    - mcp/client/session.py:195
    - mcp/shared/session.py:351
  base.core-support.server.2025-11-25:
    verdict: enforced
    reason: The session implements JSON-RPC messaging, initialize and ping whatever the application registers.
    cites:
    - mcp/server/session.py:165
    - mcp/shared/session.py:351
    - mcp/server/lowlevel/server.py:157
  base.utf-8.client.2025-11-25:
    verdict: omitted
    reason: The client writes UTF-8, but its SSE reader replaces invalid bytes with U+FFFD and hands the altered message to
      the application.
    cites:
    - mcp/client/streamable_http.py:409
    scenarios: |
      - rule: base.utf-8
        subject: client
        kind: tolerates
        title: The client hands on a message that holds bytes that are not UTF-8
        transports: [http]
        app: {"on": {notifications/message: []}}
        answers: {ping: hold}
        vary: {body: {fault: "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/message\",\"params\":{\"level\":\"info\",\"data\":\"a\udcffb\"}}", control: '{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"ab"}}'}}
        steps:
          - start: {request: ping}
          - {await: {received: {method: ping}}, as: call}
          - send: {method: notifications/tools/list_changed}
          - text: $body
          - send: {id: $call.id, result: {}}
        gap-if: {handled: {method: notifications/message}}
  base.utf-8.server.2025-11-25:
    verdict: omitted
    reason: json.loads on the raw bytes detects UTF-16 and passes encoded surrogates, so HTTP bodies that are not UTF-8 are
      served.
    cites:
    - mcp/server/streamable_http.py:467
    scenarios: |
      - rule: base.utf-8
        subject: server
        name: not-utf-8-body
        kind: tolerates
        title: The server runs a request whose body holds bytes that are not UTF-8
        transports: [http]
        vary: {body: {fault: "{\"jsonrpc\":\"2.0\",\"id\":71,\"method\":\"tools/call\",\"params\":{\"name\":\"probe\",\"arguments\":{},\"_meta\":{\"note\":\"a\udced\udca0\udc80b\"}}}", control: '{"jsonrpc":"2.0","id":71,"method":"tools/call","params":{"name":"probe","arguments":{},"_meta":{"note":"ab"}}}'}}
        steps:
          - text: $body
          - {await: {received: {id: 71}}, within: 1500}
        gap-if: {handled: {method: tools/call}}
      - rule: base.utf-8
        subject: server
        name: utf-16-body
        kind: tolerates
        title: The server serves a request whose body is encoded as UTF-16
        transports: [http]
        vary: {body: {fault: "{\u0000\"\u0000j\u0000s\u0000o\u0000n\u0000r\u0000p\u0000c\u0000\"\u0000:\u0000\"\u00002\u0000.\u00000\u0000\"\u0000,\u0000\"\u0000i\u0000d\u0000\"\u0000:\u00007\u00001\u0000,\u0000\"\u0000m\u0000e\u0000t\u0000h\u0000o\u0000d\u0000\"\u0000:\u0000\"\u0000t\u0000o\u0000o\u0000l\u0000s\u0000/\u0000c\u0000a\u0000l\u0000l\u0000\"\u0000,\u0000\"\u0000p\u0000a\u0000r\u0000a\u0000m\u0000s\u0000\"\u0000:\u0000{\u0000\"\u0000n\u0000a\u0000m\u0000e\u0000\"\u0000:\u0000\"\u0000p\u0000r\u0000o\u0000b\u0000e\u0000\"\u0000,\u0000\"\u0000a\u0000r\u0000g\u0000u\u0000m\u0000e\u0000n\u0000t\u0000s\u0000\"\u0000:\u0000{\u0000}\u0000}\u0000}\u0000", control: '{"jsonrpc":"2.0","id":71,"method":"tools/call","params":{"name":"probe","arguments":{}}}'}}
        steps:
          - text: $body
          - {await: {received: {id: 71}}, within: 1500}
        gap-if: {handled: {method: tools/call}}
  cancellation.not-for-tasks.client.2025-11-25:
    verdict: omitted
    reason: send_notification sends notifications/cancelled for a pending task-augmented request without an error. The SDK
      never sends one on its own.
    cites:
    - mcp/shared/session.py:316
    scenarios: |
      - rule: cancellation.not-for-tasks
        subject: client
        kind: permits
        title: The client sends notifications/cancelled for a task-augmented request
        capabilities: {tools: {}, tasks: {cancel: {}, requests: {tools: {call: {}}}}}
        answers: {tools/call: hold}
        vary: {task: {fault: {ttl: 60000}, control: $absent}}
        steps:
          - start: {request: tools/call, params: {name: probe, arguments: {}, task: $task}}
          - {await: {received: {method: tools/call}}, as: call}
          - do: {notify: notifications/cancelled, params: {requestId: $call.id}}
        gap-if: {received: {method: notifications/cancelled}}
  cancellation.not-for-tasks.server.2025-11-25:
    verdict: omitted
    reason: send_notification sends notifications/cancelled for a pending task-augmented request without an error. The SDK
      never sends one on its own.
    cites:
    - mcp/shared/session.py:316
    scenarios: |
      - rule: cancellation.not-for-tasks
        subject: server
        kind: permits
        title: The server sends notifications/cancelled for a task-augmented request
        transports: [stdio]
        app: {api: low, options: [tasks]}
        capabilities: {elicitation: {form: {}}, tasks: {cancel: {}, requests: {elicitation: {create: {}}}}}
        answers: {elicitation/create: hold}
        vary: {task: {fault: {ttl: 60000}, control: $absent}}
        steps:
          - call: {method: tools/call, params: {name: probe, arguments: {}}}
          - start: {request: elicitation/create, params: {message: Name, requestedSchema: {type: object, properties: {}}, task: $task}}
          - {await: {received: {method: elicitation/create}}, as: call}
          - do: {notify: notifications/cancelled, params: {requestId: $call.id}}
        gap-if: {all: [{received: {method: elicitation/create, params: {task: $task}}}, {received: {method: notifications/cancelled}}]}
  cancellation.own-request.client.2025-11-25:
    verdict: omitted
    reason: send_notification does not compare a cancellation's requestId with the requests that this side issued.
    cites:
    - mcp/shared/session.py:316
    scenarios: |
      - rule: cancellation.own-request
        subject: client
        kind: permits
        title: The client sends a cancellation for a request that it never made
        answers: {tools/call: hold}
        steps:
          - start: {request: tools/call, params: {name: probe, arguments: {}}}
          - {await: {received: {method: tools/call}}, as: call}
          - {do: {notify: notifications/cancelled, params: {requestId: 9999}}, only: fault}
          - {do: {notify: notifications/cancelled, params: {requestId: $call.id}}, only: control}
        gap-if: {received: {method: notifications/cancelled, params: {requestId: 9999}}}
        control-if: {received: {method: notifications/cancelled}}
  cancellation.own-request.server.2025-11-25:
    verdict: omitted
    reason: send_notification does not compare a cancellation's requestId with the requests that this side issued.
    cites:
    - mcp/shared/session.py:316
    scenarios: |
      - rule: cancellation.own-request
        subject: server
        kind: permits
        title: The server sends a cancellation for a request that it never made
        transports: [stdio]
        answers: {roots/list: hold}
        steps:
          - call: {method: tools/call, params: {name: probe, arguments: {}}}
          - start: {request: roots/list}
          - {await: {received: {method: roots/list}}, as: call}
          - {do: {notify: notifications/cancelled, params: {requestId: 9999}}, only: fault}
          - {do: {notify: notifications/cancelled, params: {requestId: $call.id}}, only: control}
        gap-if: {received: {method: notifications/cancelled, params: {requestId: 9999}}}
        control-if: {received: {method: notifications/cancelled}}
  cancellation.races-handled.client.2025-11-25:
    verdict: enforced
    reason: A cancellation of an unknown or finished request is ignored, and a late response goes to the message handler,
      which by default ignores it. Handlers run in the receive loop, so no cancellation interrupts a response.
    cites:
    - mcp/shared/session.py:405
    - mcp/shared/session.py:516
    - mcp/client/session.py:62
  cancellation.races-handled.server.2025-11-25:
    verdict: omitted
    reason: RequestResponder.__exit__ discards the cancel scope's return value. A cancellation that arrives while respond()
      waits on the write stream escapes as CancelledError, cancels all other handlers and stops the server.
    cites:
    - mcp/shared/session.py:117
    - mcp/server/lowlevel/server.py:781
    scenarios: |
      - rule: cancellation.races-handled
        subject: server
        name: crossing
        kind: violates
        title: The server stops serving when a cancellation crosses a response that waits to be written
        transports: [stdio]
        app: {"on": {tools/call: [{progress: 1}, {progress: 2}, {progress: 3}, {progress: 4}, {progress: 5}, {progress: 6}, {progress: 7}, {progress: 8}, {progress: 9}, {progress: 10}, {progress: 11}, {progress: 12}]}}
        steps:
          - send: {id: 101, method: tools/call, params: {name: probe, arguments: {}, _meta: {progressToken: t101}}}
          - send: {id: 102, method: tools/call, params: {name: probe, arguments: {}, _meta: {progressToken: t102}}}
          - send: {id: 103, method: tools/call, params: {name: probe, arguments: {}, _meta: {progressToken: t103}}}
          - send: {id: 104, method: tools/call, params: {name: probe, arguments: {}, _meta: {progressToken: t104}}}
          - send: {id: 105, method: tools/call, params: {name: probe, arguments: {}, _meta: {progressToken: t105}}}
          - send: {id: 106, method: tools/call, params: {name: probe, arguments: {}, _meta: {progressToken: t106}}}
          - send: {id: 107, method: tools/call, params: {name: probe, arguments: {}, _meta: {progressToken: t107}}}
          - send: {id: 108, method: tools/call, params: {name: probe, arguments: {}, _meta: {progressToken: t108}}}
          - send: {id: 109, method: tools/call, params: {name: probe, arguments: {}, _meta: {progressToken: t109}}}
          - send: {id: 110, method: tools/call, params: {name: probe, arguments: {}, _meta: {progressToken: t110}}}
          - send: {id: 111, method: tools/call, params: {name: probe, arguments: {}, _meta: {progressToken: t111}}}
          - send: {id: 112, method: tools/call, params: {name: probe, arguments: {}, _meta: {progressToken: t112}}}
          - send: {id: 122, method: ping}
          - {send: {method: notifications/cancelled, params: {requestId: 122}}, only: fault}
          - {await: {received: {id: 112}}, within: 3000}
          - settle: true
          - send: {id: 79, method: ping}
          - {await: {received: {id: 79}}, within: 3000}
        gap-if: {not: {received: {id: 79, result: $any}}}
        control-if: {received: {id: 79, result: $any}}
  cancellation.request-id-present.client.2025-11-25:
    verdict: omitted
    reason: requestId is optional in the model and send_notification does not check it, so a cancellation without one is sent.
    cites:
    - mcp/types.py:1743
    - mcp/shared/session.py:316
    scenarios: |
      - rule: cancellation.request-id-present
        subject: client
        kind: permits
        title: The client sends a cancellation without a requestId
        answers: {tools/call: hold}
        steps:
          - start: {request: tools/call, params: {name: probe, arguments: {}}}
          - {await: {received: {method: tools/call}}, as: call}
          - {do: {notify: notifications/cancelled, params: {reason: stop}}, only: fault}
          - {do: {notify: notifications/cancelled, params: {requestId: $call.id, reason: stop}}, only: control}
        gap-if: {received: {method: notifications/cancelled, params: {requestId: $absent}}}
        control-if: {received: {method: notifications/cancelled, params: {requestId: $any}}}
  cancellation.request-id-present.server.2025-11-25:
    verdict: omitted
    reason: requestId is optional in the model and send_notification does not check it, so a cancellation without one is sent.
    cites:
    - mcp/types.py:1743
    - mcp/shared/session.py:316
    scenarios: |
      - rule: cancellation.request-id-present
        subject: server
        kind: permits
        title: The server sends a cancellation without a requestId
        transports: [stdio]
        answers: {roots/list: hold}
        steps:
          - call: {method: tools/call, params: {name: probe, arguments: {}}}
          - start: {request: roots/list}
          - {await: {received: {method: roots/list}}, as: call}
          - {do: {notify: notifications/cancelled, params: {reason: stop}}, only: fault}
          - {do: {notify: notifications/cancelled, params: {requestId: $call.id, reason: stop}}, only: control}
        gap-if: {received: {method: notifications/cancelled, params: {requestId: $absent}}}
        control-if: {received: {method: notifications/cancelled, params: {requestId: $any}}}
  elicitation.no-prefetch.client.2025-11-25:
    verdict: enforced
    reason: The URL is only passed to the application's callback. The SDK never fetches it.
    cites:
    - mcp/client/session.py:577
  http.accept-both.client.2025-11-25:
    verdict: enforced
    reason: Every POST gets an Accept header with both types, which overrides the HTTP client's defaults.
    cites:
    - mcp/client/streamable_http.py:156
    - mcp/client/streamable_http.py:336
  http.bad-version-400.server.2025-11-25:
    verdict: omitted
    reason: The version header is checked for every request but initialize, which gets 200 with a malformed header.
    cites:
    - mcp/server/streamable_http.py:503
    - mcp/server/streamable_http.py:489
    scenarios: |
      - rule: http.bad-version-400
        subject: server
        kind: violates
        title: The server accepts an initialize request with an invalid MCP-Protocol-Version header
        transports: [http]
        handshake: false
        vary: {version: {fault: not-a-version, control: "2025-11-25"}}
        steps:
          - call: {method: initialize, params: {protocolVersion: "2025-11-25", capabilities: {}, clientInfo: {name: peer, version: "1"}}}
            as: init
            headers: {mcp-protocol-version: $version}
        gap-if: {response: {to: init, status: 200}}
  http.client-reads-both.client.2025-11-25:
    verdict: enforced
    reason: The client dispatches on the content type and reads both JSON and SSE.
    cites:
    - mcp/client/streamable_http.py:366
    - mcp/client/streamable_http.py:368
  http.ended-session-404.server.2025-11-25:
    verdict: enforced
    reason: Terminated and unknown sessions both get 404, for every method.
    cites:
    - mcp/server/streamable_http.py:387
    - mcp/server/streamable_http_manager.py:294
  http.endpoint.server.2025-11-25:
    verdict: enforced
    reason: One handler on one path serves POST and GET.
    cites:
    - mcp/server/streamable_http.py:396
    - mcp/server/streamable_http.py:398
  http.event-id-unique.server.2025-11-25:
    verdict: not-applicable
    reason: Event ids come only from the application's EventStore. The SDK ships no store and makes no ids.
    cites: []
  http.new-session-after-404.client.2025-11-25:
    verdict: omitted
    reason: On 404 the client raises Session terminated, sends no new initialize and keeps the old session id for later requests.
    cites:
    - mcp/client/streamable_http.py:350
    scenarios: |
      - rule: http.new-session-after-404
        subject: client
        kind: violates
        title: The client starts no new session after a 404 and goes on using the old session id
        transports: [http]
        vary: {first: {fault: {status: 404}, control: {result: {}}}}
        answers: {ping: [$first, {result: {}}]}
        steps:
          - do: {request: ping}
          - do: {request: tools/list}
        gap-if:
          all:
            - request: {body: {method: tools/list}, headers: {mcp-session-id: $any}}
            - not: {order: [{request: {body: {method: ping}}}, {request: {body: {method: initialize}, headers: {mcp-session-id: $absent}}}]}
        control-if: {returned: {as: tools/list}}
  http.session-id-sent.client.2025-11-25:
    verdict: enforced
    reason: The id from the initialize response is added by _prepare_headers to each POST, GET and DELETE.
    cites:
    - mcp/client/streamable_http.py:160
    - mcp/client/streamable_http.py:360
  icons.unsafe-scheme-rejected.client.2025-11-25:
    verdict: omitted
    reason: Icon.src is an unchecked string, so a javascript URI reaches the application. The SDK itself does not fetch or
      render icons.
    cites:
    - mcp/types.py:248
    scenarios: |
      - rule: icons.unsafe-scheme-rejected
        subject: client
        kind: violates
        title: The client hands the application an icon with a javascript URI
        vary: {src: {fault: "javascript:void(0)", control: "data:image/png;base64,iVBORw0KGgo="}}
        answers: {tools/list: {result: {tools: [{name: probe, inputSchema: {type: object}, icons: [{src: $src}]}]}}}
        steps:
          - do: {request: tools/list}
        gap-if: {returned: {as: tools/list, value: {tools: {$has: {icons: {$has: {src: $src}}}}}}}
  jsonrpc.error-id.client.2025-11-25:
    verdict: enforced
    reason: Both error paths copy the request's id.
    cites:
    - mcp/shared/session.py:339
    - mcp/shared/session.py:387
  jsonrpc.error-id.server.2025-11-25:
    verdict: omitted
    reason: HTTP errors always have the id server-error, even after the body was parsed and its id is known, as with an unsupported
      version header.
    cites:
    - mcp/server/streamable_http.py:312
    scenarios: |
      - rule: jsonrpc.error-id
        subject: server
        kind: violates
        title: The server answers a readable request with an error whose id is "server-error"
        transports: [http]
        vary: {version: {fault: "1999-01-01", control: "2025-11-25"}}
        steps:
          - call: {id: 71, method: ping}
            headers: {mcp-protocol-version: $version}
        gap-if: {received: {error: $any, id: server-error}}
        control-if: {received: {id: 71, result: $any}}
  jsonrpc.id-unique.client.2025-11-25:
    verdict: omitted
    reason: The client's own ids come from a counter, but it serves a server's request whose id was already used in the session.
    cites:
    - mcp/shared/session.py:375
    - mcp/shared/session.py:257
    scenarios: |
      - rule: jsonrpc.id-unique
        subject: client
        name: reused-by-peer
        kind: tolerates
        title: The client runs a request whose id the server has already used
        app: {"on": {roots/list: []}}
        vary: {second: {fault: 71, control: 72}}
        steps:
          - call: {id: 71, method: ping}
          - call: {id: $second, method: roots/list}
        gap-if: {handled: {method: roots/list}}
  jsonrpc.id-unique.server.2025-11-25:
    verdict: omitted
    reason: A task's input requests take their id from id(params), a memory address that Python reuses, so ids repeat within
      one task (which ones depends on the allocator). The server also serves a client's request whose id was already used.
    cites:
    - mcp/server/session.py:543
    - mcp/shared/session.py:375
    scenarios: |
      - rule: jsonrpc.id-unique
        subject: server
        name: task-input
        kind: violates
        title: The server uses one request id twice for a task's input requests
        transports: [stdio]
        app:
          api: low
          options: [tasks]
          tools: [{name: probe, inputSchema: {type: object}, execution: {taskSupport: optional}}]
          "on":
            tools/call:
              - &e {request: elicitation/create, params: {message: Name, requestedSchema: {type: object, properties: {}}}}
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
              - *e
        steps:
          - {call: {method: tools/call, params: {name: probe, arguments: {}, task: {ttl: 60000}}}, as: made}
          - send: {id: 71, method: tasks/result, params: {taskId: $made.result.task.taskId}}
          - {await: {received: {method: elicitation/create}}, as: r0}
          - {await: {received: {method: elicitation/create}}, as: r1}
          - {await: {received: {method: elicitation/create}}, as: r2}
          - {await: {received: {method: elicitation/create}}, as: r3}
          - {await: {received: {method: elicitation/create}}, as: r4}
          - {await: {received: {method: elicitation/create}}, as: r5}
          - {await: {received: {method: elicitation/create}}, as: r6}
          - {await: {received: {method: elicitation/create}}, as: r7}
          - {await: {received: {method: elicitation/create}}, as: r8}
          - {await: {received: {method: elicitation/create}}, as: r9}
          - {await: {received: {method: elicitation/create}}, as: r10}
          - {await: {received: {method: elicitation/create}}, as: r11}
          - {await: {received: {method: elicitation/create}}, as: r12}
          - {await: {received: {method: elicitation/create}}, as: r13}
          - {await: {received: {method: elicitation/create}}, as: r14}
          - {await: {received: {method: elicitation/create}}, as: r15}
          - {await: {received: {method: elicitation/create}}, as: r16}
          - {await: {received: {method: elicitation/create}}, as: r17}
          - {await: {received: {method: elicitation/create}}, as: r18}
          - {await: {received: {method: elicitation/create}}, as: r19}
          - {await: {received: {method: elicitation/create}}, as: r20}
          - {await: {received: {method: elicitation/create}}, as: r21}
          - {await: {received: {method: elicitation/create}}, as: r22}
          - {await: {received: {method: elicitation/create}}, as: r23}
          - {await: {received: {method: elicitation/create}}, as: r24}
          - {await: {received: {method: elicitation/create}}, as: r25}
          - await: {received: {id: 71}}
        gap-if:
          any:
            - order: [{received: {method: elicitation/create, id: $r8.id}}, {received: {method: elicitation/create, id: $r8.id}}]
            - order: [{received: {method: elicitation/create, id: $r13.id}}, {received: {method: elicitation/create, id: $r13.id}}]
            - order: [{received: {method: elicitation/create, id: $r18.id}}, {received: {method: elicitation/create, id: $r18.id}}]
            - order: [{received: {method: elicitation/create, id: $r22.id}}, {received: {method: elicitation/create, id: $r22.id}}]
            - order: [{received: {method: elicitation/create, id: $r25.id}}, {received: {method: elicitation/create, id: $r25.id}}]
        control-if: {received: {method: elicitation/create}}
      - rule: jsonrpc.id-unique
        subject: server
        name: reused-by-peer
        kind: tolerates
        title: The server runs a request whose id the client has already used
        vary: {second: {fault: 71, control: 72}}
        steps:
          - call: {id: 71, method: ping}
          - call: {id: $second, method: tools/call, params: {name: probe, arguments: {}}}
        gap-if: {handled: {method: tools/call}}
  jsonrpc.invalid-request.client.2025-11-25:
    verdict: omitted
    reason: An invalid request object becomes an exception for the message handler and gets no answer.
    cites:
    - mcp/shared/session.py:359
    - mcp/client/stdio/__init__.py:158
    scenarios: |
      - rule: jsonrpc.invalid-request
        subject: client
        kind: violates
        title: The client does not answer an invalid request object with -32600
        vary: {method: {fault: 5, control: ping}}
        steps:
          - {send: {jsonrpc: "2.0", id: 71, method: $method}, raw: true}
          - {await: [{received: {id: 71}}, {received: {error: $any}}], within: 1500}
        gap-if: {not: {received: {error: {code: -32600}}}}
        control-if: {received: {id: 71, result: $any}}
  jsonrpc.invalid-request.server.2025-11-25:
    verdict: omitted
    reason: An invalid request object gets -32602 over HTTP, and only a log notification over stdio.
    cites:
    - mcp/server/streamable_http.py:479
    - mcp/server/stdio.py:67
    scenarios: |
      - rule: jsonrpc.invalid-request
        subject: server
        kind: violates
        title: The server does not answer an invalid request object with -32600
        vary: {method: {fault: 5, control: ping}}
        steps:
          - {send: {jsonrpc: "2.0", id: 71, method: $method}, raw: true}
          - {await: [{received: {id: 71}}, {received: {error: $any}}], within: 1500}
        gap-if: {not: {received: {error: {code: -32600}}}}
        control-if: {received: {id: 71, result: $any}}
  jsonrpc.notification-unanswered.client.2025-11-25:
    verdict: enforced
    reason: The notification branch sends no response, and only logs failures.
    cites:
    - mcp/shared/session.py:397
    - mcp/shared/session.py:430
  jsonrpc.notification-unanswered.server.2025-11-25:
    verdict: enforced
    reason: Notifications get no response and failures are only logged. An HTTP refusal has an error body, which the transport
      allows; its made-up id is reported under jsonrpc.error-id.
    cites:
    - mcp/shared/session.py:430
    - mcp/server/streamable_http.py:507
    - mcp/server/lowlevel/server.py:799
  jsonrpc.unknown-method.client.2025-11-25:
    verdict: omitted
    reason: An unknown method fails validation against the request union and is answered with -32602.
    cites:
    - mcp/shared/session.py:389
    scenarios: |
      - rule: jsonrpc.unknown-method
        subject: client
        kind: violates
        title: The client answers an unknown method with another code than -32601
        vary: {method: {fault: no/such-method, control: ping}}
        steps:
          - call: {id: 71, method: $method}
        gap-if: {received: {id: 71, error: {code: {$not: -32601}}}}
        control-if: {received: {id: 71, result: $any}}
  jsonrpc.unknown-method.server.2025-11-25:
    verdict: omitted
    reason: An unknown method fails validation against the request union and is answered with -32602.
    cites:
    - mcp/shared/session.py:389
    scenarios: |
      - rule: jsonrpc.unknown-method
        subject: server
        kind: violates
        title: The server answers an unknown method with another code than -32601
        vary: {method: {fault: no/such-method, control: ping}}
        steps:
          - call: {id: 71, method: $method}
        gap-if: {received: {id: 71, error: {code: {$not: -32601}}}}
        control-if: {received: {id: 71, result: $any}}
  lifecycle.initialize-first.client.2025-11-25:
    verdict: omitted
    reason: The client keeps no initialization state. It sends requests, and serves sampling, before initialize has been answered.
    cites:
    - mcp/shared/session.py:256
    - mcp/client/session.py:545
    scenarios: |
      - rule: lifecycle.initialize-first
        subject: client
        name: early-request
        kind: permits
        title: The client sends a request before initialize has been answered
        handshake: false
        answers: {initialize: hold}
        steps:
          - start: {connect: {}}
          - {await: {received: {method: initialize}}, as: init}
          - {send: {id: $init.id, result: {protocolVersion: "2025-11-25", capabilities: {tools: {}}, serverInfo: {name: peer, version: "1"}}}, only: control}
          - {await: {returned: {as: connect}}, only: control}
          - do: {request: tools/list}
        gap-if: {received: {method: tools/list}}
      - rule: lifecycle.initialize-first
        subject: client
        name: early-sampling
        kind: tolerates
        title: The client serves a sampling request before initialize has been answered
        handshake: false
        app: {"on": {sampling/createMessage: []}}
        answers: {initialize: hold}
        transports: [stdio]
        steps:
          - start: {connect: {}}
          - {await: {received: {method: initialize}}, as: init}
          - {send: {id: $init.id, result: {protocolVersion: "2025-11-25", capabilities: {tools: {}}, serverInfo: {name: peer, version: "1"}}}, only: control}
          - {await: {received: {method: notifications/initialized}}, only: control}
          - send: {id: 71, method: sampling/createMessage, params: {messages: [{role: user, content: {type: text, text: hi}}], maxTokens: 10}}
          - {await: {received: {id: 71}}, within: 2000}
        gap-if: {handled: {method: sampling/createMessage}}
  lifecycle.initialize-first.server.2025-11-25:
    verdict: omitted
    reason: notifications/initialized marks the session initialized although no initialize request came, and tools then run.
    cites:
    - mcp/server/session.py:200
    scenarios: |
      - rule: lifecycle.initialize-first
        subject: server
        kind: tolerates
        title: The server runs a tool without an initialize request, after only notifications/initialized
        transports: [stdio]
        handshake: false
        steps:
          - {call: {method: initialize, params: {protocolVersion: "2025-11-25", capabilities: {}, clientInfo: {name: peer, version: "1"}}}, only: control}
          - send: {method: notifications/initialized}
          - call: {method: tools/call, params: {name: probe, arguments: {}}}
        gap-if: {handled: {method: tools/call}}
  lifecycle.negotiated-capabilities.client.2025-11-25:
    verdict: omitted
    reason: The server's capabilities are stored but never consulted, so prompts/list goes to a server without prompts.
    cites:
    - mcp/client/session.py:457
    - mcp/client/session.py:193
    scenarios: |
      - rule: lifecycle.negotiated-capabilities
        subject: client
        kind: permits
        title: The client sends prompts/list to a server that declared no prompts capability
        vary: {prompts: {fault: $absent, control: {}}}
        capabilities: {tools: {}, prompts: $prompts}
        steps:
          - do: {request: prompts/list}
        gap-if: {received: {method: prompts/list}}
  lifecycle.negotiated-capabilities.server.2025-11-25:
    verdict: omitted
    reason: list_roots sends its request without checking that the client declared roots.
    cites:
    - mcp/server/session.py:352
    scenarios: |
      - rule: lifecycle.negotiated-capabilities
        subject: server
        name: undeclared-roots
        kind: permits
        title: The server sends roots/list to a client that declared no roots capability
        transports: [stdio]
        vary: {roots: {fault: $absent, control: {}}}
        capabilities: {roots: $roots}
        app: {"on": {tools/call: [{request: roots/list}]}}
        steps:
          - call: {method: tools/call, params: {name: probe, arguments: {}}}
        gap-if: {received: {method: roots/list}}
  lifecycle.negotiated-version.client.2025-11-25:
    verdict: omitted
    reason: The session does not keep the negotiated version, and sends audio content in a 2024-11-05 session.
    cites:
    - mcp/client/session.py:568
    - mcp/client/session.py:190
    scenarios: |
      - rule: lifecycle.negotiated-version
        subject: client
        kind: permits
        title: The client sends audio content in a session that negotiated 2024-11-05, which has none
        transports: [stdio]
        vary: {version: {fault: "2024-11-05", control: "2025-11-25"}}
        app: {"on": {sampling/createMessage: [{return: {role: assistant, model: m, content: {type: audio, data: aGVsbG8=, mimeType: audio/wav}}}]}}
        answers: {initialize: {result: {protocolVersion: $version, capabilities: {tools: {}}, serverInfo: {name: peer, version: "1"}}}}
        steps:
          - call: {id: 71, method: sampling/createMessage, params: {messages: [{role: user, content: {type: text, text: hi}}], maxTokens: 10}}
        gap-if: {received: {id: 71, result: {content: {type: audio}}}}
  lifecycle.negotiated-version.server.2025-11-25:
    verdict: omitted
    reason: Results are not checked against the negotiated version, so audio content is sent in a 2024-11-05 session.
    cites:
    - mcp/shared/session.py:346
    - mcp/server/session.py:173
    scenarios: |
      - rule: lifecycle.negotiated-version
        subject: server
        kind: permits
        title: The server sends audio content in a session that negotiated 2024-11-05, which has none
        transports: [stdio]
        handshake: false
        vary: {version: {fault: "2024-11-05", control: "2025-11-25"}}
        app: {"on": {tools/call: [{return: {content: [{type: audio, data: aGVsbG8=, mimeType: audio/wav}]}}]}}
        steps:
          - call: {method: initialize, params: {protocolVersion: $version, capabilities: {}, clientInfo: {name: peer, version: "1"}}}
          - send: {method: notifications/initialized}
          - call: {method: tools/call, params: {name: probe, arguments: {}}}
        gap-if: {all: [{received: {result: {protocolVersion: $version}}}, {received: {result: {content: {$has: {type: audio}}}}}]}
  lifecycle.version-countered.server.2025-11-25:
    verdict: enforced
    reason: An unsupported version is answered with the latest supported one.
    cites:
    - mcp/server/session.py:174
    - mcp/server/session.py:175
  lifecycle.version-echoed.server.2025-11-25:
    verdict: enforced
    reason: A supported version is echoed.
    cites:
    - mcp/server/session.py:173
    - mcp/server/session.py:174
  progress.stops-after-completion.client.2025-11-25:
    verdict: omitted
    reason: send_progress_notification does not check that the token's request is still unanswered.
    cites:
    - mcp/client/session.py:235
    scenarios: |
      - rule: progress.stops-after-completion
        subject: client
        kind: permits
        title: The client reports progress for a request that it has already answered
        app: {"on": {roots/list: [{wait: gate}]}}
        steps:
          - send: {id: 71, method: roots/list, params: {_meta: {progressToken: tok}}}
          - await: {handled: {method: roots/list}}
          - {do: {notify: notifications/progress, params: {progressToken: tok, progress: 1}}, only: control}
          - do: {release: gate}
          - await: {received: {id: 71}}
          - {do: {notify: notifications/progress, params: {progressToken: tok, progress: 1}}, only: fault}
        gap-if: {order: [{received: {id: 71, result: $any}}, {received: {method: notifications/progress, params: {progressToken: tok}}}]}
        control-if: {received: {method: notifications/progress, params: {progressToken: tok}}}
  progress.stops-after-completion.server.2025-11-25:
    verdict: omitted
    reason: report_progress sends a notification even after its request has been answered.
    cites:
    - mcp/server/fastmcp/server.py:1175
    - mcp/server/session.py:459
    scenarios: |
      - rule: progress.stops-after-completion
        subject: server
        kind: permits
        title: The server reports progress for a request that it has already answered
        transports: [stdio]
        app: {"on": {tools/call: [{wait: gate}]}}
        steps:
          - send: {id: 71, method: tools/call, params: {name: probe, arguments: {}, _meta: {progressToken: tok}}}
          - await: {handled: {method: tools/call}}
          - {do: {progress: 1}, only: control}
          - do: {release: gate}
          - await: {received: {id: 71}}
          - {do: {progress: 1}, only: fault}
        gap-if: {order: [{received: {id: 71, result: $any}}, {received: {method: notifications/progress, params: {progressToken: tok}}}]}
        control-if: {received: {method: notifications/progress, params: {progressToken: tok}}}
  progress.task-keeps-token.client.2025-11-25:
    verdict: omitted
    reason: send_request removes the progress callback when the CreateTaskResult arrives, so the task's later progress never
      reaches it. Only the generic message handler still sees the notification.
    cites:
    - mcp/shared/session.py:312
    scenarios: |
      - rule: progress.task-keeps-token
        subject: client
        kind: drops
        title: The client drops a task's progress once the CreateTaskResult has arrived
        transports: [stdio]
        capabilities: {tools: {}, tasks: {cancel: {}, requests: {tools: {call: {}}}}}
        answers: {tools/call: hold}
        steps:
          - {start: {request: tools/call, params: {name: probe, arguments: {}, task: {ttl: 60000}}, progress: true}, as: op}
          - {await: {received: {method: tools/call, params: {task: $any}}}, as: call}
          - {send: {method: notifications/progress, params: {progressToken: $call.params._meta.progressToken, progress: 1}}, only: control}
          - send: {id: $call.id, result: {task: {taskId: t1, status: working, createdAt: "2025-11-25T10:30:00Z", lastUpdatedAt: "2025-11-25T10:30:00Z", ttl: 60000}}}
          - await: {returned: {as: op}}
          - {send: {method: notifications/progress, params: {progressToken: $call.params._meta.progressToken, progress: 1}}, only: fault}
        gap-if: {not: {handled: {method: notifications/progress}}}
        control-if: {handled: {method: notifications/progress}}
  progress.task-keeps-token.server.2025-11-25:
    verdict: omitted
    reason: The task context does not keep the request's token, and a task's work can send progress under any other token
      without an error.
    cites:
    - mcp/server/session.py:459
    - mcp/server/experimental/request_context.py:215
    scenarios: |
      - rule: progress.task-keeps-token
        subject: server
        kind: permits
        title: The server reports a task's progress under another token than that of the original request
        transports: [stdio]
        vary: {token: {fault: other, control: tok}}
        app:
          api: low
          options: [tasks]
          tools: [{name: probe, inputSchema: {type: object}, execution: {taskSupport: optional}}]
          "on": {tools/call: [{wait: gate}, {notify: notifications/progress, params: {progressToken: $token, progress: 1}}]}
        steps:
          - {call: {method: tools/call, params: {name: probe, arguments: {}, task: {ttl: 60000}, _meta: {progressToken: tok}}}, as: made}
          - do: {release: gate}
          - call: {method: tasks/result, params: {taskId: $made.result.task.taskId}}
        gap-if: {received: {method: notifications/progress, params: {progressToken: $token}}}
  prompts.embedded-content.server.2025-11-25:
    verdict: omitted
    reason: blob is an unchecked string, so a prompt can embed a blob that is not Base64.
    cites:
    - mcp/types.py:884
    scenarios: |
      - rule: prompts.embedded-content
        subject: server
        kind: permits
        title: The server sends a prompt whose embedded blob is not Base64
        vary: {blob: {fault: "*** not base64 ***", control: aGVsbG8=}}
        app:
          prompts: [{name: p}]
          "on": {prompts/get: [{return: {messages: [{role: user, content: {type: resource, resource: {uri: "resource://a", mimeType: application/octet-stream, blob: $blob}}}]}}]}
        steps:
          - call: {method: prompts/get, params: {name: p}}
        gap-if: {received: {result: {messages: [{content: {resource: {blob: $blob}}}]}}}
  resources.capability.server.2025-11-25:
    verdict: omitted
    reason: The capability depends only on a resources/list handler. A low-level server with just resources/read serves resources
      without declaring it.
    cites:
    - mcp/server/lowlevel/server.py:210
    scenarios: |
      - rule: resources.capability
        subject: server
        kind: violates
        title: A server that serves resources/read declares no resources capability
        app: {api: low, "on": {resources/read: []}}
        steps:
          - call: {id: 71, method: resources/read, params: {uri: "resource://a"}}
        gap-if: {all: [{received: {result: {capabilities: {resources: $absent}}}}, {received: {id: 71, result: {contents: $any}}}]}
        control-if: {received: {id: 71, result: {contents: $any}}}
  roots.list-changed.client.2025-11-25:
    verdict: not-applicable
    reason: The roots live in the application's callback, so only it knows when they change. The SDK offers send_roots_list_changed.
    cites: []
  sampling.capability.client.2025-11-25:
    verdict: enforced
    reason: sampling is declared whenever a sampling callback is given.
    cites:
    - mcp/client/session.py:151
    - mcp/client/session.py:177
  stdio.stdin-only-messages.client.2025-11-25:
    verdict: enforced
    reason: The only writer to the server's stdin serializes JSON-RPC messages, one a line.
    cites:
    - mcp/client/stdio/__init__.py:172
  stdio.stdout-only-messages.server.2025-11-25:
    verdict: enforced
    reason: The SDK writes only serialized JSON-RPC messages to stdout and logs to stderr. It does not guard against the application's
      own print calls, which no scenario can show.
    cites:
    - mcp/server/stdio.py:79
    - mcp/server/stdio.py:80
  tasks.cancel-sets-status.client.2025-11-25:
    verdict: enforced
    reason: The SDK's cancel_task helper stores the cancelled status before it returns, and the response waits for the handler.
      The application wires the handler.
    cites:
    - mcp/shared/experimental/tasks/helpers.py:101
    - mcp/client/experimental/task_handlers.py:280
  tasks.cancel-sets-status.server.2025-11-25:
    verdict: enforced
    reason: The default handler stores the cancelled status before it answers.
    cites:
    - mcp/shared/experimental/tasks/helpers.py:101
    - mcp/server/lowlevel/experimental.py:182
  tasks.cancelled-stays.client.2025-11-25:
    verdict: enforced
    reason: The SDK's task store refuses to leave a terminal status. The application wires the client's task handlers.
    cites:
    - mcp/shared/experimental/tasks/in_memory_task_store.py:118
  tasks.cancelled-stays.server.2025-11-25:
    verdict: omitted
    reason: run_task checks a stale copy of the task. When work ends after tasks/cancel, complete() and then fail() raise
      and the session crashes. The store keeps the status, but tasks/get no longer reports the task as cancelled.
    cites:
    - mcp/server/experimental/request_context.py:226
    - mcp/server/experimental/request_context.py:230
    - mcp/shared/experimental/tasks/in_memory_task_store.py:119
    scenarios: |
      - rule: tasks.cancelled-stays
        subject: server
        kind: violates
        title: A cancelled task does not stay cancelled when its work finishes
        app:
          api: low
          options: [tasks]
          tools: [{name: probe, inputSchema: {type: object}, execution: {taskSupport: optional}}]
          "on": {tools/call: [{wait: gate}]}
        steps:
          - {call: {method: tools/call, params: {name: probe, arguments: {}, task: {ttl: 60000}}}, as: made}
          - call: {method: tasks/cancel, params: {taskId: $made.result.task.taskId}}
          - {do: {release: gate}, only: fault}
          - settle: true
          - send: {id: 79, method: tasks/get, params: {taskId: $made.result.task.taskId}}
          - {await: {received: {id: 79}}, within: 2000}
        gap-if: {not: {received: {id: 79, result: {status: cancelled}}}}
        control-if: {received: {id: 79, result: {status: cancelled}}}
  tasks.capability.client.2025-11-25:
    verdict: enforced
    reason: The capability is built from the handlers that are set, for each kind of request.
    cites:
    - mcp/client/experimental/task_handlers.py:228
    - mcp/client/session.py:181
  tasks.capability.server.2025-11-25:
    verdict: omitted
    reason: The server declares tasks.requests.tools as an empty object, without call, and still runs tools/call as a task.
    cites:
    - mcp/server/lowlevel/experimental.py:82
    scenarios: |
      - rule: tasks.capability
        subject: server
        kind: violates
        title: The server runs tools/call as a task without declaring tasks.requests.tools.call
        app:
          api: low
          options: [tasks]
          tools: [{name: probe, inputSchema: {type: object}, execution: {taskSupport: optional}}]
        steps:
          - call: {id: 71, method: tools/call, params: {name: probe, arguments: {}, task: {ttl: 60000}}}
        gap-if:
          all:
            - received: {id: 71, result: {task: {taskId: $any}}}
            - not: {received: {result: {capabilities: {tasks: {requests: {tools: {call: $any}}}}}}}
        control-if: {received: {id: 71, result: {task: {taskId: $any}}}}
  tasks.id-from-receiver.client.2025-11-25:
    verdict: enforced
    reason: The receiver's store generates a UUID unless its own application gives an id. Nothing is taken from the request.
    cites:
    - mcp/shared/experimental/tasks/helpers.py:128
    - mcp/shared/experimental/tasks/helpers.py:107
  tasks.id-from-receiver.server.2025-11-25:
    verdict: enforced
    reason: The receiver's store generates a UUID unless its own application gives an id. Nothing is taken from the request.
    cites:
    - mcp/shared/experimental/tasks/helpers.py:128
    - mcp/shared/experimental/tasks/helpers.py:107
  tasks.input-request-related.client.2025-11-25:
    verdict: not-applicable
    reason: The client has no API for input requests on behalf of a task. Only the application knows that a request belongs
      to one.
    cites: []
  tasks.input-request-related.server.2025-11-25:
    verdict: enforced
    reason: The task context adds the related-task metadata to every elicitation and sampling request.
    cites:
    - mcp/server/session.py:539
    - mcp/server/session.py:584
    - mcp/server/session.py:654
    - mcp/server/experimental/task_context.py:240
  tasks.invalid-cursor-error.client.2025-11-25:
    verdict: enforced
    reason: The SDK's store raises on a bad cursor, and the receive loop answers a client handler's exception with -32602.
    cites:
    - mcp/shared/experimental/tasks/in_memory_task_store.py:174
    - mcp/shared/session.py:389
  tasks.invalid-cursor-error.server.2025-11-25:
    verdict: omitted
    reason: The store's ValueError is not translated, and is answered with code 0.
    cites:
    - mcp/server/lowlevel/experimental.py:173
    - mcp/server/lowlevel/server.py:775
    scenarios: |
      - rule: tasks.invalid-cursor-error
        subject: server
        kind: violates
        title: The server answers a bad tasks/list cursor with another code than -32602
        app: {api: low, options: [tasks]}
        vary: {cursor: {fault: no-such-cursor, control: $absent}}
        steps:
          - call: {id: 71, method: tasks/list, params: {cursor: $cursor}}
        gap-if: {received: {id: 71, error: {code: {$not: -32602}}}}
        control-if: {received: {id: 71, result: {tasks: $any}}}
  tasks.result-same-error.client.2025-11-25:
    verdict: not-applicable
    reason: The client keeps no task errors. The application's handler gives the whole answer to tasks/result.
    cites: []
  tasks.result-same-error.server.2025-11-25:
    verdict: omitted
    reason: A failed task keeps only the error's text, and tasks/result answers with an empty successful result.
    cites:
    - mcp/server/experimental/task_result_handler.py:136
    - mcp/server/experimental/request_context.py:230
    scenarios: |
      - rule: tasks.result-same-error
        subject: server
        kind: violates
        title: tasks/result gives a successful result for a task whose request failed with a JSON-RPC error
        app:
          api: low
          options: [tasks]
          tools: [{name: probe, inputSchema: {type: object}, execution: {taskSupport: optional}}]
          "on": {tools/call: [$op]}
        vary: {op: {fault: {raise: boom, code: -32602}, control: {return: {content: [{type: text, text: ok}]}}}}
        steps:
          - {call: {method: tools/call, params: {name: probe, arguments: {}, task: {ttl: 60000}}}, as: made}
          - call: {id: 71, method: tasks/result, params: {taskId: $made.result.task.taskId}}
        gap-if: {received: {id: 71, result: {content: $absent}}}
        control-if: {received: {id: 71, result: {content: $any}}}
  tasks.terminal-is-final.client.2025-11-25:
    verdict: enforced
    reason: The SDK's task store refuses any transition out of a terminal status, and cancel_task refuses an ended task.
    cites:
    - mcp/shared/experimental/tasks/in_memory_task_store.py:118
    - mcp/shared/experimental/tasks/helpers.py:92
  tasks.terminal-is-final.server.2025-11-25:
    verdict: enforced
    reason: The SDK's task store refuses any transition out of a terminal status, and cancel_task refuses an ended task.
    cites:
    - mcp/shared/experimental/tasks/in_memory_task_store.py:118
    - mcp/shared/experimental/tasks/helpers.py:92
  tasks.tool-needs-capability.client.2025-11-25:
    verdict: omitted
    reason: call_tool_as_task does not look at the server's capabilities.
    cites:
    - mcp/client/experimental/tasks.py:96
    scenarios: |
      - rule: tasks.tool-needs-capability
        subject: client
        kind: permits
        title: The client asks for a task in a tool call although the server declared no tasks capability
        vary: {tasks: {fault: $absent, control: {requests: {tools: {call: {}}}}}}
        capabilities: {tools: {}, tasks: $tasks}
        answers:
          tools/list: {result: {tools: [{name: probe, inputSchema: {type: object}, execution: {taskSupport: optional}}]}}
          tools/call: {result: {task: {taskId: t1, status: working, createdAt: "2025-11-25T10:30:00Z", lastUpdatedAt: "2025-11-25T10:30:00Z", ttl: 60000}}}
        steps:
          - do: {request: tools/list}
          - do: {request: tools/call, params: {name: probe, arguments: {}, task: {ttl: 60000}}}
        gap-if: {received: {method: tools/call, params: {task: $any}}}
  tasks.undeclared-ignored.client.2025-11-25:
    verdict: omitted
    reason: A request with a task field goes to the default task handler, which answers -32600 instead of serving it plainly.
    cites:
    - mcp/client/session.py:564
    - mcp/client/experimental/task_handlers.py:163
    scenarios: |
      - rule: tasks.undeclared-ignored
        subject: client
        kind: violates
        title: A client that declared no tasks refuses a sampling request that has a task field
        app: {"on": {sampling/createMessage: []}}
        vary: {task: {fault: {ttl: 60000}, control: $absent}}
        steps:
          - call: {id: 71, method: sampling/createMessage, params: {messages: [{role: user, content: {type: text, text: hi}}], maxTokens: 10, task: $task}}
        gap-if: {all: [{received: {method: initialize, params: {capabilities: {tasks: $absent}}}}, {received: {id: 71, error: $any}}]}
        control-if: {received: {id: 71, result: $any}}
  tasks.undeclared-ignored.server.2025-11-25:
    verdict: enforced
    reason: The task field is only exposed in the context, and the handler runs normally. The missing call key after enable_tasks
      is reported under tasks.capability.
    cites:
    - mcp/server/lowlevel/server.py:745
    - mcp/server/lowlevel/server.py:763
reviews:
  base.utf-8.client.2025-11-25.a68102b555:
    verdict: forbidden
    reason: The peer's log notification held the byte 0xFF, which cannot occur in UTF-8. The client swapped it for a replacement
      character and gave the message to the application with no error. The peer may not send such a message, so this fits
      tolerates.
  base.utf-8.server.2025-11-25.3132070e61:
    verdict: forbidden
    reason: The body held the bytes ED A0 80, an encoded surrogate, which is not legal UTF-8. The server decoded them to a
      lone U+D800, ran the tool and returned a normal result. It accepted and acted on a message that its peer may not send.
  base.utf-8.server.2025-11-25.70b871bcaa:
    verdict: forbidden
    reason: The request was written in UTF-16LE. Read as UTF-8, those bytes have a NUL after every character and are not JSON,
      so the server must have decoded them as UTF-16. It ran the tool and answered id 71, acting on a message in an encoding
      that the rule excludes.
  cancellation.not-for-tasks.client.2025-11-25.880aaa6473:
    verdict: forbidden
    reason: The client's tools/call carried a task field, and the server had declared task support for it and for tasks/cancel.
      On both transports the SDK then let the application send notifications/cancelled for that request, with no error. No
      task id had come back yet, but the rule covers the augmented request itself and has no exception for that interval.
  cancellation.not-for-tasks.server.2025-11-25.f1da70023d:
    verdict: forbidden
    reason: The server sent elicitation/create with a task field to a client that declared support for it. The application
      then cancelled that request by notification, and the SDK sent it without an error. The rule sends all such requests
      to tasks/cancel, with no exception for the time before the task id is known.
  cancellation.own-request.client.2025-11-25.80274608d6:
    verdict: forbidden
    reason: The client had issued only the ids 0 and 1. On both transports the application's cancellation of 9999 returned
      normally and reached the peer. It names a request that the client never made.
  cancellation.own-request.server.2025-11-25.a819d0328e:
    verdict: forbidden
    reason: The server's only request had id 0. The SDK still sent the application's cancellation of 9999 and raised nothing.
      A sender may cancel only requests that it issued itself.
  cancellation.races-handled.server.2025-11-25.26444c616f:
    verdict: forbidden
    reason: 'The runs differ only in a lawful cancellation sent right after ping 122. The control answers the later ping 79,
      and with the cancellation the test recorded no answer. The printed logs are cut before that point, so I rely on that
      recorded outcome and on the lengths: 277 entries against the 343 of a full run, far more missing than one suppressed
      reply explains. Losing unrelated requests because of a racing cancellation is not graceful handling.'
  cancellation.races-handled.server.2025-11-25.7a69e03a84:
    verdict: forbidden
    reason: 'The peer cancels ping 122 just after sending it, which is lawful, and nothing else differs from the control.
      The test then recorded no answer to ping 79. The end of the log is not printed, but its length supports this: 108 entries
      against 343 in the control, so most of the work of twelve uncancelled calls never appeared. A server that stops serving
      after such a race has not handled it gracefully.'
  cancellation.request-id-present.client.2025-11-25.df57e6ad9f:
    verdict: forbidden
    reason: The only open request was an ordinary tools/call, and no task existed. On both transports the SDK sent the application's
      cancellation with a reason and no requestId, and raised no error. The id is required when an ordinary request is cancelled.
  cancellation.request-id-present.server.2025-11-25.496a5fd3ea:
    verdict: forbidden
    reason: The server had one ordinary roots/list open and no tasks. The SDK let the application send a cancellation that
      has no requestId, without an error. The only thing it could cancel was a non-task request, for which the id is required.
  http.bad-version-400.server.2025-11-25.9cd69fdb5c:
    verdict: allowed
    reason: The server did return 200 despite a malformed version header, but only initialize was tested. The section defines
      this header for the requests that follow initialization, while initialize negotiates through its body, which here named
      a supported version. The sentence about status 400 has no stated exception, so a strict reading would cover this case,
      but it is fair to read it within the scope of its section. The test does not show a later request with a bad header
      being accepted.
  http.new-session-after-404.client.2025-11-25.13680e24b3:
    verdict: forbidden
    reason: The ping carried session-1 and got a 404, which the SDK reported as a terminated session. It sent no new initialize,
      and put the same dead session id on the next request, tools/list. Raising an error does not meet the duty to open a
      new session, and the session header is managed by the SDK; the application only made an ordinary call.
  icons.unsafe-scheme-rejected.client.2025-11-25.2cee88ba9a:
    verdict: allowed
    reason: The SDK returned the tool list with the javascript URI as plain data. Nothing fetched, rendered or ran the icon.
      The duty falls on whoever consumes the icon, and a client made of SDK and application can still refuse the URI at the
      point of use. The rule does not say that the protocol layer has to strip it first, so the log shows no violation by
      the SDK.
  jsonrpc.error-id.server.2025-11-25.5dd81214e7:
    verdict: forbidden
    reason: 'The ping was well-formed JSON-RPC with id 71, and only its HTTP version header was unsupported. The server''s
      error carries the invented id server-error. The exception for unreadable ids does not apply, and this is not an HTTP
      rejection that leaves the id out: it names a wrong one.'
  jsonrpc.id-unique.client.2025-11-25.765aaaf771:
    verdict: forbidden
    reason: The peer used id 71 for a ping and again for roots/list in the same session. On both transports the client gave
      the second request to the application and answered it. Reuse is barred even after the first request has been answered,
      so this fits tolerates.
  jsonrpc.id-unique.server.2025-11-25.0e7f935762:
    verdict: forbidden
    reason: The ids that the SDK generates for the task's elicitation requests repeat within one session. The one ending in
      140579353085264 is on both the third and the sixth request, and the one ending in 140579362925264 is on the first and
      the tenth. The application only asked for input several times and chose no ids. The control is the same run, but the
      repeats are plain in the log itself.
  jsonrpc.id-unique.server.2025-11-25.f709f80a15:
    verdict: forbidden
    reason: The peer sent a ping with id 71 and then a tools/call with the same id in the same session. On both transports
      the server ran the tool and returned its result. The peer may not reuse an id, even a finished one, and the SDK acted
      on the request.
  jsonrpc.invalid-request.client.2025-11-25.067782d6d4:
    verdict: forbidden
    reason: The peer sent an object with id 71 and a number as its method, which is an invalid request and not a notification.
      On both transports the client reported a validation failure locally and sent nothing back. JSON-RPC requires the side
      that receives a call to answer it, here with -32600.
  jsonrpc.invalid-request.server.2025-11-25.bf4fc99248:
    verdict: forbidden
    reason: An object with id 71 and a numeric method is an invalid request, for which JSON-RPC assigns -32600. Over stdio
      the server sent only a log notification and no response. Over HTTP it answered -32602, the code for bad parameters,
      although the message had none and the fault was in its envelope.
  jsonrpc.unknown-method.client.2025-11-25.b3df031e1f:
    verdict: forbidden
    reason: The peer sent a well-formed request for no/such-method, without parameters. On both transports the client answered
      -32602. JSON-RPC reserves that code for bad parameters and assigns -32601 to a method that the receiver lacks.
  jsonrpc.unknown-method.server.2025-11-25.0c12c523d2:
    verdict: forbidden
    reason: The request for no/such-method was well formed and had no parameters. The server answered -32602 on both transports,
      blaming the parameters. JSON-RPC, which MCP requires, assigns -32601 to an unknown method.
  lifecycle.initialize-first.client.2025-11-25.7bfac52330:
    verdict: allowed
    reason: The client's first message was initialize; tools/list went out afterwards, while the answer was pending. The same
      section deals with exactly this case and makes it a SHOULD NOT. It is therefore fair to read the MUST as requiring only
      that the handshake opens the connection, which it did.
  lifecycle.initialize-first.client.2025-11-25.a557705bd8:
    verdict: allowed
    reason: The connection opened with the client's initialize request, and the peer's sampling request came while that was
      pending. The section treats early server requests separately, as a SHOULD NOT. So the peer did something discouraged,
      which this MUST does not clearly forbid, and the client's serving it is no gap under this rule.
  lifecycle.initialize-first.server.2025-11-25.602ea339b0:
    verdict: forbidden
    reason: The peer never sent initialize, only the initialized notification and then tools/call. The server ran the tool
      and returned its result with no version or capabilities exchanged. Skipping the handshake is what the rule forbids the
      peer, and the SDK acted on it.
  lifecycle.negotiated-capabilities.client.2025-11-25.47a940b00e:
    verdict: forbidden
    reason: The server declared tools and no prompts. On both transports the SDK sent the application's prompts/list anyway
      and returned the answer with no error. That uses a capability that was not negotiated.
  lifecycle.negotiated-capabilities.server.2025-11-25.66f603548b:
    verdict: forbidden
    reason: The client's capabilities were empty. The SDK still sent the application's roots/list and returned the result
      without an error. That uses the roots capability although it was never negotiated.
  lifecycle.negotiated-version.client.2025-11-25.efeb6954ab:
    verdict: forbidden
    reason: The client accepted 2024-11-05 as the session's version, where sampling content is text or an image. It then sent
      the application's audio result unchanged and raised no error. That message is not valid in the agreed version.
  lifecycle.negotiated-version.server.2025-11-25.06ea591303:
    verdict: forbidden
    reason: The server agreed to 2024-11-05, where tool results hold text, images or embedded resources. It then sent the
      application's audio block without an error. Audio came in a later revision, so the result does not keep to the agreed
      version.
  progress.stops-after-completion.client.2025-11-25.8957e81f3c:
    verdict: forbidden
    reason: The client had already sent its final result for the ordinary request 71. On both transports the application then
      sent progress under that request's token, the call returned normally and the peer received it. No task kept the token
      alive, so this is progress after completion.
  progress.stops-after-completion.server.2025-11-25.a689fb4ba5:
    verdict: forbidden
    reason: The result of the ordinary tools/call 71 had reached the peer before the application reported progress. The SDK
      sent the notification under that request's token and raised no error. The request was complete by then, so no more progress
      was allowed.
  progress.task-keeps-token.client.2025-11-25.353ca9246a:
    verdict: forbidden
    reason: The peer created a task with status working and then sent progress under the token of the original call. The application
      never saw it, whereas the control's notification, sent before the creation result, was delivered. The token stays valid
      until the task ends, so the SDK lost a message that the rule makes valid.
  progress.task-keeps-token.server.2025-11-25.4bfca70926:
    verdict: forbidden
    reason: The task's request supplied the token tok. While the task was working, its handler sent progress under the token
      other, and the SDK put it on the wire with no error. No other request was using progress, and a task has to keep its
      original token.
  prompts.embedded-content.server.2025-11-25.6a4b698072:
    verdict: forbidden
    reason: The prompt's embedded resource has no text, and its blob is a string with asterisks and spaces that is not Base64.
      The SDK sent it unchanged on both transports with no error. The resource has neither of the two permitted kinds of content.
  resources.capability.server.2025-11-25.a244f184e2:
    verdict: forbidden
    reason: The application registered a resources/read handler, and the server returned contents for that method on both
      transports. The capabilities in its initialize result have no resources entry. A server that serves reads supports resources,
      and the rule does not depend on there being a list handler as well. The control is the same run, but the log shows both
      facts directly.
  tasks.cancelled-stays.server.2025-11-25.a79dd8e532:
    verdict: allowed
    reason: No message shows the task in any status but cancelled after the cancellation. When the work finished, the stdio
      connection closed and the HTTP session was gone, so tasks/get returned no status at all. That looks like a real crash
      and deserves its own report. This rule, though, bars a change of status, and the same section lets a receiver discard
      a cancelled task whenever it likes.
  tasks.capability.server.2025-11-25.f62c69fc28:
    verdict: forbidden
    reason: The server declared tasks with an empty requests.tools object and no call entry, yet it ran tools/call as a task
      and returned a task id on both transports. A top-level tasks key is present, but the section defines the required declaration
      per request type and treats an omitted type as unsupported. The server therefore did not declare the support it has,
      and a conforming client could not use it.
  tasks.invalid-cursor-error.server.2025-11-25.dbc70c7f37:
    verdict: forbidden
    reason: The server declared tasks.list and itself called the cursor invalid in its error message. On both transports the
      error code was 0. The rule requires -32602 for this case.
  tasks.result-same-error.server.2025-11-25.198c89fc8c:
    verdict: forbidden
    reason: The task's handler raised an error with code -32602, and over stdio the task is shown as failed with that error's
      message. On both transports tasks/result then gave a success holding only related-task metadata. The log has no plain
      call to compare with, but even if the SDK would turn the error into an isError tool result there, this empty success
      is not that either. The failure of the underlying request was lost.
  tasks.tool-needs-capability.client.2025-11-25.cf3738d0af:
    verdict: forbidden
    reason: The server declared only tools and no tasks capability. On both transports the SDK sent the application's tools/call
      with a task field and raised no error. The tool's optional task support makes no difference when the capability is missing.
  tasks.undeclared-ignored.client.2025-11-25.9ff9f3918d:
    verdict: forbidden
    reason: The client declared sampling and no tasks. On both transports it refused a sampling request with -32600 because
      of the task field and never called the handler, while the same request without the field succeeded. It had to ignore
      the field and serve the request as usual.
