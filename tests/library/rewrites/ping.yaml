ping.answered/server/violates: &refuses
  - {when: {received: {id: ping}}, set: {received.result: $absent, received.error: {code: -32601, message: Not found}}}
ping.answered/server/violates/early: *refuses
ping.answered/client/violates:
  - {when: {received: {id: ping}}, set: {received.result: {pong: true}}}
