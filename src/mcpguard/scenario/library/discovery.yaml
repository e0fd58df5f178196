- rule: discovery.implemented
  subject: server
  kind: violates
  title: The server does not answer server/discover with a result
  needs: nothing
  steps:
    - {call: {method: tools/list}, as: other}
    - {call: {method: server/discover}, as: asked}
  control-if: {received: {id: other}}
  gap-if: {not: {received: {id: asked, result: $any}}}
  hints: [discover, supported versions]

- rule: discovery.probe-first
  subject: client
  kind: violates
  title: A client of both eras opens with initialize, not with server/discover
  handshake: false
  transports: [stdio]
  steps:
    - do: {connect: {}}
  control-if: {received: {method: $any}}
  gap-if:
    all:
      - &fell-back {received: {method: initialize}}
      - not: {order: [{received: {method: server/discover}}, *fell-back]}
  hints: [connect, discover, probe]

- &fallback
  rule: discovery.fallback-any-error
  subject: client
  kind: violates
  title: The client falls back on initialize after error -32601, but not after -32602
  handshake: false
  transports: [stdio]
  vary: {code: {fault: -32602, control: -32601}}
  answers:
    server/discover: {error: {code: $code, message: Refused}}
    initialize:
      raw: true
      result: {protocolVersion: "2025-11-25", capabilities: {}, serverInfo: {name: peer, version: "1"}}
  steps:
    - do: {connect: {}}
  skip-if: {all: [{sent: {error: {code: -32601}}}, {not: *fell-back}]}
  skip-reason: the client does not speak both eras
  control-if: *fell-back
  gap-if: {not: *fell-back}
  hints: [connect, discover, probe, fallback, legacy]

- <<: *fallback
  name: own-code
  title: The client falls back on initialize after error -32601, but not after a code of the server's own
  vary: {code: {fault: -32000, control: -32601}}
