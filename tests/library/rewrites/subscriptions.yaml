subscriptions.acknowledged-first/server/violates:
  - {when: {received: {method: notifications/subscriptions/acknowledged}}, set: {received.params._meta: $absent}}
subscriptions.id-on-notifications/server/violates:
  - {when: {received: {method: notifications/tools/list_changed}}, set: {received.params: $absent}}
subscriptions.graceful-close/server/violates:
  - {when: {received: {id: listen}}, drop: true}
