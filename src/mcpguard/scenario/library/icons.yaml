# The host is the one that loads an icon, and it can still refuse. But the sentence names the client, and no SDK
# needs to know more than the scheme. So this is no violation, and it is `low`.
- &unsafe
  rule: icons.unsafe-scheme-rejected
  subject: client
  kind: tolerates
  severity: low
  title: "A tool's icon with a javascript: URI reaches the application"
  transports: [stdio]
  vary: {src: {fault: "javascript:void(0)", control: &safe "data:image/png;base64,aGk="}}
  answers: {tools/list: {result: {tools: [{name: probe, inputSchema: {type: object}, icons: [{src: $src}]}]}}}
  steps:
    - do: {request: tools/list}
  gap-if: {returned: {value: {tools: [{icons: [{src: $src}]}]}}}
  hints: [list tools, list tools result]

- <<: *unsafe
  name: file
  title: "A resource's icon with a file: URI reaches the application"
  vary: {src: {fault: "file:///icons/item.png", control: *safe}}
  answers: {resources/list: {result: {resources: [{name: item, uri: "probe://item", icons: [{src: $src}]}]}}}
  steps:
    - do: {request: resources/list}
  gap-if: {returned: {value: {resources: [{icons: [{src: $src}]}]}}}
