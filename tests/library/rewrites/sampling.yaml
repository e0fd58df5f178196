sampling.capability/client/violates:
  - {when: {received: {method: initialize}}, set: {received.params.capabilities.sampling: $absent}}
  - when: {received: {method: tools/call}}
    set: {received.params._meta.io~modelcontextprotocol/clientCapabilities.sampling: $absent}

sampling.tools-declared/client/violates:
  - {when: {received: {method: initialize}}, set: {received.params.capabilities.sampling.tools: $absent}}
  - when: {received: {method: tools/call}}
    set: {received.params._meta.io~modelcontextprotocol/clientCapabilities.sampling.tools: $absent}

# A client that checks the history
sampling.missing-result-error/client/tolerates:
  - when: {received: {id: asked}}
    if: {sent: {params: {messages: [$any, {content: [$any, $any]}, {content: [$any]}]}}}
    set: &refused {received.result: $absent, received.error: {code: -32602, message: Invalid history}}

sampling.mixed-content-error/client/tolerates:
  - when: {received: {id: asked}}
    if: {sent: {params: {messages: {$has: {content: [{type: tool_result}, {type: text}]}}}}}
    set: *refused
