elicitation.capability/client/violates:
  - {when: {received: {method: initialize}}, set: {received.params.capabilities.elicitation: $absent}}
  - when: {received: {method: tools/call}}
    set: {received.params._meta.io~modelcontextprotocol/clientCapabilities.elicitation: $absent}

# These take an empty declaration for one of no mode.
elicitation.some-mode/client/violates:
  - when: {handled: {method: elicitation/create}}
    if:
      received:
        params:
          $in:
            - capabilities: &empty {elicitation: {url: $absent}}
            - _meta: {io.modelcontextprotocol/clientCapabilities: *empty}
    drop: true

elicitation.declared-mode/server/drops/form:
  - when: {received: {method: elicitation/create}}
    if: {sent: {params: {capabilities: *empty}}}
    drop: true

# A client that loads a preview of the page
elicitation.no-prefetch/client/violates:
  - when: {handled: {method: elicitation/create}}
    add: [{request: {method: GET, url: $it.params.url, headers: {accept: text/html}}}]
