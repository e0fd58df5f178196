# Faulty clients
headers.standard-sent/client/violates:
  - {when: {request: {body: {method: resources/read}}}, set: {request.headers.mcp-name: $absent}}
headers.version-matches-body/client/violates:
  - {when: {request: {method: POST}}, set: {request.headers.mcp-protocol-version: "2025-11-25"}}
headers.params-mirrored/client/violates:
  - {when: {request: {headers: {mcp-param-count: "0"}}}, set: {request.headers.mcp-param-count: $absent}}
headers.params-mirrored/client/violates/nested:
  - {when: {request: {method: POST}}, set: {request.headers.mcp-param-zone: $absent}}
headers.params-mirrored/client/violates/earlier-page:
  - when: {request: {method: POST}}
    if: {received: {params: {cursor: $any}}}
    set: {request.headers.mcp-param-region: $absent}
headers.sentinel-escaped/client/violates:
  - when: {request: {headers: {mcp-param-region: $any}}}
    set: {request.headers.mcp-param-region: $it.body.params.arguments.region}
headers.markers-lowercase/client/violates:
  - {when: {request: {headers: {mcp-name: $any}}}, set: {request.headers.mcp-name: "=?BASE64?Z3LDvMOfZQ==?="}}
headers.refresh-after-mismatch/client/violates:
  - {when: {request: $any}, if: {sent: {error: {code: -32020}}}, drop: true}

# Servers that refuse too much
headers.value-decoded/server/violates:
  - &refuses
    when: {received: {id: asked}}
    if: {sent: {params: {arguments: {region: Zürich}}}}
    set: {received.result: $absent, received.error: {code: -32020, message: Header mismatch}}
headers.value-decoded/server/violates/name:
  - {<<: *refuses, if: {sent: {params: {name: grüße}}}}
headers.null-not-expected/server/violates:
  - {<<: *refuses, if: {sent: {params: {arguments: {region: null}}}}}
headers.absent-not-expected/server/violates:
  - {<<: *refuses, if: {sent: {params: {arguments: {region: $absent}}}}}
headers.names-case-insensitive/server/violates:
  - {<<: *refuses, if: {sent: {params: {name: mixed}}}}
headers.integers-compared-numerically/server/violates:
  - {<<: *refuses, when: {received: {id: fraction}}, if: {sent: {id: fraction}}}

# Servers that refuse in the wrong way
headers.rejection-status/server/violates: &errors-as-200
  - {when: {response: {status: 400}}, set: {response.status: 200}}
headers.rejection-status/server/violates/param: *errors-as-200
