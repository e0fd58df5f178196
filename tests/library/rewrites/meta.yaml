meta.required-fields/client/violates:
  - {when: {received: {method: tools/call}}, set: {received.params._meta.io~modelcontextprotocol/clientCapabilities: $absent}}
