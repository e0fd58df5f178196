roots.capability/client/violates:
  - {when: {received: {method: initialize}}, set: {received.params.capabilities.roots: $absent}}
  - when: {received: {method: tools/call}}
    set: {received.params._meta.io~modelcontextprotocol/clientCapabilities.roots: $absent}

roots.list-changed/client/violates:
  - {when: {received: {method: notifications/roots/list_changed}}, drop: true}
