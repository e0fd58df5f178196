version: 1
rules:
  - id: headers.standard-sent
    level: MUST
    actor: client
    summary: A POST mirrors its method in Mcp-Method and, where it has a name or URI to mirror, that in Mcp-Name.
    tested: [scenario, monitor]
    stated:
      - 2026-07-28 basic/transports/streamable-http#standard-request-headers 1d7671c1
    restated:
      - 2026-07-28 basic/transports/streamable-http#sending-messages a6564aea
      - 2026-07-28 basic/transports/streamable-http#client-behavior ce9e9d5b
      - 2026-07-28 basic/transports/streamable-http#client-behavior 764cb586

  - id: headers.version-matches-body
    level: MUST
    actor: client
    summary: The version header equals the version in the request's _meta.
    tested: [scenario, monitor]
    stated:
      - 2026-07-28 basic/transports/streamable-http#protocol-version-header ab937bd1
    restated:
      - 2026-07-28 schema#requestmetaobject 3d967142

  - id: headers.version-mismatch-rejected
    level: MUST
    actor: server
    summary: A version header that differs from the body's version gets status 400 and error -32020.
    tested: [scenario, monitor]
    stated:
      - 2026-07-28 basic/transports/streamable-http#protocol-version-header 590658ef
    restated:
      - 2026-07-28 schema#requestmetaobject f3e598b9

  - id: headers.missing-version-rejected
    level: MUST
    actor: server
    summary: A server that does not serve clients older than 2025-06-18 refuses a request without a version header.
    tested: [scenario]
    stated:
      - 2026-07-28 basic/transports/streamable-http#protocol-version-header b730403d

  - id: headers.name-encoded
    level: MUST
    actor: client
    summary: An Mcp-Name that is unsafe as plain ASCII is sent in the Base64 wrapper.
    tested: [scenario, monitor]
    stated:
      - 2026-07-28 basic/transports/streamable-http#standard-request-headers 264c0f2a

  - id: headers.params-mirrored
    level: MUST
    actor: client
    summary: A client copies each argument marked x-mcp-header into its Mcp-Param header.
    tested: [scenario, monitor]
    stated:
      - 2026-07-28 basic/transports/streamable-http#custom-headers-from-tool-parameters a03ad5f3
    restated:
      - 2026-07-28 basic/transports/streamable-http#custom-headers-from-tool-parameters 9a98b2f8
      - 2026-07-28 basic/transports/streamable-http#client-behavior 8e04818a
      - 2026-07-28 basic/transports/streamable-http#client-behavior bd3f1575
      - 2026-07-28 basic/transports/streamable-http#server-behavior-for-custom-headers c79869e2

  - id: headers.annotation-not-empty
    level: MUST NOT
    actor: server
    summary: An x-mcp-header name is never the empty string.
    tested: [scenario, monitor]
    stated:
      - 2026-07-28 basic/transports/streamable-http#schema-extension 27d55a08
    restated:
      - 2026-07-28 server/tools#x-mcp-header 27d55a08

  - id: headers.annotation-token
    level: MUST
    actor: server
    summary: An x-mcp-header name has only the characters of an HTTP token.
    tested: [scenario, monitor]
    stated:
      - 2026-07-28 basic/transports/streamable-http#schema-extension 311ca43d
    restated:
      - 2026-07-28 server/tools#x-mcp-header 311ca43d

  - id: headers.annotation-no-controls
    level: MUST NOT
    actor: server
    summary: An x-mcp-header name has no line breaks or other control characters.
    tested: [scenario, monitor]
    stated:
      - 2026-07-28 basic/transports/streamable-http#schema-extension 9d5808a9
    restated:
      - 2026-07-28 server/tools#x-mcp-header 9d5808a9

  - id: headers.annotation-unique
    level: MUST
    actor: server
    summary: No two x-mcp-header names of one tool are equal, ignoring case.
    tested: [scenario, monitor]
    stated:
      - 2026-07-28 basic/transports/streamable-http#schema-extension c166ee43
    restated:
      - 2026-07-28 server/tools#x-mcp-header c166ee43

  - id: headers.annotation-primitive
    level: MUST
    actor: server
    summary: Only string, integer and boolean parameters are marked x-mcp-header.
    tested: [scenario, monitor]
    stated:
      - 2026-07-28 basic/transports/streamable-http#schema-extension ab0c4716
    restated:
      - 2026-07-28 server/tools#x-mcp-header ab0c4716

  - id: headers.integer-safe
    level: MUST
    actor: client
    summary: An integer that is mirrored in a header is one that a double holds exactly.
    tested: [scenario, monitor]
    stated:
      - 2026-07-28 basic/transports/streamable-http#schema-extension f9061762
    restated:
      - 2026-07-28 server/tools#x-mcp-header c8c2f61f

  - id: headers.annotation-reachable
    level: MUST
    actor: server
    summary: A marked parameter is reached through properties alone, and not through arrays, combinators or references.
    tested: [scenario, monitor]
    stated:
      - 2026-07-28 basic/transports/streamable-http#schema-extension b031ec7b
    restated:
      - 2026-07-28 basic/transports/streamable-http#schema-extension 7057a127
      - 2026-07-28 server/tools#x-mcp-header 3a9b3aec

  - id: headers.invalid-tool-excluded
    level: MUST
    actor: client
    summary: Over HTTP, a client drops from the tool list any tool with a faulty x-mcp-header.
    tested: [scenario]
    stated:
      - 2026-07-28 basic/transports/streamable-http#schema-extension 657be216
    restated:
      - 2026-07-28 basic/transports/streamable-http#schema-extension 0e7e07b4
      - 2026-07-28 server/tools#x-mcp-header 657be216
      - 2026-07-28 server/tools#x-mcp-header 0e7e07b4

  - id: headers.invalid-tool-logged
    level: SHOULD
    actor: client
    summary: A client logs which tool it dropped, and why.
    untested: Local logs are no part of the exchange.
    stated:
      - 2026-07-28 basic/transports/streamable-http#schema-extension 96d5f54d
    restated:
      - 2026-07-28 server/tools#x-mcp-header 96d5f54d

  - id: headers.no-sensitive-params
    level: SHOULD NOT
    actor: application
    summary: Secrets and personal data are not marked x-mcp-header.
    untested: Only the tool's author knows which parameters are sensitive.
    stated:
      - 2026-07-28 server/tools#x-mcp-header ac1551e0

  - id: headers.value-encoded
    level: MUST
    actor: client
    summary: An argument that is unsafe in a header is sent as Base64 of its UTF-8, in the wrapper.
    tested: [scenario, monitor]
    stated:
      - 2026-07-28 basic/transports/streamable-http#value-encoding 5bf74329
    restated:
      - 2026-07-28 basic/transports/streamable-http#value-encoding e5fa8cbe
      - 2026-07-28 basic/transports/streamable-http#client-behavior 0bec949c

  - id: headers.markers-lowercase
    level: MUST
    actor: both
    summary: The Base64 wrapper's markers are lowercase, and no other case counts as one.
    tested: [scenario, monitor]
    stated:
      - 2026-07-28 basic/transports/streamable-http#value-encoding 55e1d227

  - id: headers.value-decoded
    level: MUST
    actor: server
    summary: A server unwraps a Base64 header before it compares it with the body.
    tested: [scenario]
    stated:
      - 2026-07-28 basic/transports/streamable-http#value-encoding d4694d21
    restated:
      - 2026-07-28 basic/transports/streamable-http#value-encoding b5141ac5
      - 2026-07-28 basic/transports/streamable-http#server-validation 2b795e71

  - id: headers.sentinel-escaped
    level: MUST
    actor: client
    summary: A plain value that looks like the Base64 wrapper is itself wrapped.
    tested: [scenario, monitor]
    stated:
      - 2026-07-28 basic/transports/streamable-http#value-encoding 35bc4c17

  - id: headers.refresh-after-mismatch
    level: SHOULD
    actor: client
    summary: After a mismatch over Mcp-Param headers, a client lists the tools again and retries.
    tested: [scenario]
    stated:
      - 2026-07-28 basic/transports/streamable-http#client-behavior 536774b3

  - id: headers.unknown-forwarded
    level: MUST
    actor: intermediary
    summary: An intermediary passes on the Mcp-Param headers that it does not know.
    untested: Binds gateways and proxies, a role that an SDK does not play.
    stated:
      - 2026-07-28 basic/transports/streamable-http#server-behavior-for-custom-headers 40f154d0

  - id: headers.invalid-characters-rejected
    level: MUST
    actor: server
    summary: A server refuses a known Mcp-Param header that has forbidden characters.
    tested: [scenario]
    stated:
      - 2026-07-28 basic/transports/streamable-http#server-behavior-for-custom-headers f2fb091f

  - id: headers.param-mismatch-rejected
    level: MUST
    actor: server
    summary: A server refuses a call whose Mcp-Param header, once decoded, differs from the argument.
    tested: [scenario, monitor]
    stated:
      - 2026-07-28 basic/transports/streamable-http#server-behavior-for-custom-headers de2363fe
    restated:
      - 2026-07-28 basic/transports/streamable-http#server-behavior-for-custom-headers 1b837267

  - id: headers.null-omitted
    level: MUST
    actor: client
    summary: A null argument gets no Mcp-Param header.
    tested: [scenario, monitor]
    stated:
      - 2026-07-28 basic/transports/streamable-http#server-behavior-for-custom-headers 17463c28

  - id: headers.null-not-expected
    level: MUST NOT
    actor: server
    summary: A server demands no header for a null argument.
    tested: [scenario]
    stated:
      - 2026-07-28 basic/transports/streamable-http#server-behavior-for-custom-headers 60e32abc

  - id: headers.absent-omitted
    level: MUST
    actor: client
    summary: An argument that is left out gets no Mcp-Param header.
    tested: [scenario, monitor]
    stated:
      - 2026-07-28 basic/transports/streamable-http#server-behavior-for-custom-headers 68864007

  - id: headers.absent-not-expected
    level: MUST NOT
    actor: server
    summary: A server demands no header for an argument that is left out.
    tested: [scenario]
    stated:
      - 2026-07-28 basic/transports/streamable-http#server-behavior-for-custom-headers 144575a4

  - id: headers.missing-param-rejected
    level: MUST
    actor: server
    summary: A server refuses a call that has a marked argument but not its header.
    tested: [scenario, monitor]
    stated:
      - 2026-07-28 basic/transports/streamable-http#server-behavior-for-custom-headers 12f8774a

  - id: headers.names-case-insensitive
    level: MUST
    actor: both
    summary: Header names match in any case.
    tested: [scenario]
    stated:
      - 2026-07-28 basic/transports/streamable-http#case-sensitivity e585d6ef

  - id: headers.mismatch-rejected
    level: MUST
    actor: server
    summary: A server refuses a request whose routing headers disagree with its body.
    tested: [scenario, monitor]
    stated:
      - 2026-07-28 basic/transports/streamable-http#server-validation 95d6d879

  - id: headers.integers-compared-numerically
    level: SHOULD
    actor: server
    summary: A server compares an integer header with the argument by value, and not as text.
    tested: [scenario]
    stated:
      - 2026-07-28 basic/transports/streamable-http#server-validation dce09598

  - id: headers.rejection-status
    level: MUST
    actor: server
    summary: A request that fails header validation gets status 400.
    tested: [scenario, monitor]
    stated:
      - 2026-07-28 basic/transports/streamable-http#server-validation 16937043
    restated:
      - 2026-07-28 basic/transports/streamable-http#server-behavior-for-custom-headers ccea4431
      - 2026-07-28 schema#headermismatcherror 3e4778f9

  - id: headers.rejection-code
    level: MUST
    actor: server
    summary: A request that fails header validation gets error -32020.
    tested: [scenario, monitor]
    stated:
      - 2026-07-28 basic/transports/streamable-http#server-validation 19dc4e5e

  - id: headers.intermediary-status
    level: MUST
    actor: intermediary
    summary: An intermediary that finds the headers at fault answers with an HTTP error.
    untested: Binds gateways and proxies, a role that an SDK does not play.
    stated:
      - 2026-07-28 basic/transports/streamable-http#server-validation eb493ab9

  - id: headers.intermediary-checks-version
    level: SHOULD
    actor: intermediary
    summary: An intermediary that acts on the routing headers checks that the version is one whose servers validate them.
    untested: Binds gateways and proxies, a role that an SDK does not play.
    stated:
      - 2026-07-28 basic/transports/streamable-http#server-validation 707abfd1

  - id: headers.intermediary-rejects-old
    level: SHOULD
    actor: intermediary
    summary: Such an intermediary refuses a request with an older version or none.
    untested: Binds gateways and proxies, a role that an SDK does not play.
    stated:
      - 2026-07-28 basic/transports/streamable-http#server-validation e39e8ccf
