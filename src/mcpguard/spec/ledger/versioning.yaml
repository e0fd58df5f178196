version: 1
rules:
  - id: versioning.unsupported-version-error
    level: MUST
    actor: server
    summary: A request in a version that the server does not speak gets error -32022 with the versions that it does.
    tested: [scenario, monitor]
    stated:
      - 2026-07-28 basic/versioning#protocol-version-negotiation 90fd1af1
    restated:
      - 2026-07-28 schema#requestmetaobject b3b6ff52

  - id: versioning.retry-supported
    level: SHOULD
    actor: client
    summary: Told that its version is unsupported, a client retries in a shared one, or reports that there is none.
    tested: [scenario]
    stated:
      - 2026-07-28 basic/versioning#protocol-version-negotiation a1bae659

  - id: versioning.extension-names
    level: MUST
    actor: both
    summary: An extension's identifier is formed like a _meta key and always has a prefix.
    tested: [scenario, monitor]
    stated:
      - 2026-07-28 basic/versioning#extension-negotiation 769daab6
    restated:
      - 2026-07-28 schema#clientcapabilities e6f49657

  - id: versioning.extension-fallback
    level: MUST
    actor: both
    summary: When the peer lacks an extension, its supporter falls back on the core protocol or refuses with an error.
    untested: Binds whoever implements an extension, and what falling back means is that extension's to say.
    stated:
      - 2026-07-28 basic/versioning#extension-negotiation 421aecf1

  - id: versioning.extension-fallback-documented
    level: SHOULD
    actor: extension-author
    summary: An extension describes what happens when the peer lacks it.
    untested: Concerns documentation.
    stated:
      - 2026-07-28 basic/versioning#extension-negotiation d002db6a

  - id: versioning.era-cached
    level: SHOULD
    actor: client
    summary: A client works out once per process or origin whether the server is modern or legacy.
    tested: [scenario]
    stated:
      - 2026-07-28 basic/versioning#backward-compatibility-with-initialization-based-versions 67ace77f

  - id: versioning.initialize-error-names-versions
    level: SHOULD
    actor: server
    summary: A server without the legacy handshake lists its versions when it refuses initialize.
    tested: [scenario]
    stated:
      - 2026-07-28 basic/versioning#backward-compatibility-with-initialization-based-versions d2698a8c
