version: 1
rules:
  - id: discovery.implemented
    level: MUST
    actor: server
    summary: Every server answers server/discover.
    tested: [scenario, monitor]
    stated:
      - 2026-07-28 server/discover# 1e9104c2
    restated:
      - 2026-07-28 basic/versioning#protocol-version-negotiation 9fe17406
      - 2026-07-28 changelog#major-changes 4f030c03
      - 2026-07-28 schema#discoverrequest 9fe17406

  - id: discovery.probe-first
    level: SHOULD
    actor: client
    summary: On stdio, a client that speaks both eras opens with server/discover.
    tested: [scenario]
    stated:
      - 2026-07-28 basic/transports/stdio#backward-compatibility deb82c45
    restated:
      - 2026-07-28 server/discover#when-to-call 0926bc98

  - id: discovery.fallback-any-error
    level: MUST NOT
    actor: client
    summary: On stdio, a client of both eras falls back on initialize after any non-modern error, whatever its code, or silence.
    tested: [scenario]
    stated:
      - 2026-07-28 basic/transports/stdio#backward-compatibility 7c2a64fa

  - id: discovery.modern-probe
    level: SHOULD
    actor: client
    summary: On stdio, even a modern-only client does well to open with server/discover.
    untested: The same sentence says that such a client need not probe, so leaving it out is no gap.
    stated:
      - 2026-07-28 basic/transports/stdio#backward-compatibility f6431f91
    restated:
      - 2026-07-28 basic/versioning#compatibility-matrix b0c8d55e
