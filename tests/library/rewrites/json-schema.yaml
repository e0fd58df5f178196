# A validator that retrieves what it does not have
json-schema.no-network-ref/client/violates:
  - when: {sent: {result: {tools: [{outputSchema: {properties: {pair: {$ref: {$regex: "^http:"}}}}}]}}}
    add: [{request: {method: GET, url: $it.result.tools.0.outputSchema.properties.pair.$ref, headers: {}}}]
