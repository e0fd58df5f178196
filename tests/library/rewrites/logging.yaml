logging.request-stream-only/server/violates:
  - {when: {received: {method: notifications/message}}, set: {via: listen}}
