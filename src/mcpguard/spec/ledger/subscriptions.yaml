version: 1
rules:
  - id: subscriptions.requested-only
    level: MUST NOT
    actor: server
    summary: A subscription delivers only the kinds of notification that its filter asked for.
    tested: [scenario, monitor]
    stated:
      - 2026-07-28 basic/patterns/subscriptions#opening-a-stream 84a6fc98
    restated:
      - 2026-07-28 schema#subscriptionfilter 152ed62a
      - 2026-07-28 schema#subscriptionslistenrequestparams 84a6fc98

  - id: subscriptions.acknowledged-first
    level: MUST
    actor: server
    summary: A subscription's first message is the acknowledgment, which carries its id.
    tested: [scenario, monitor]
    stated:
      - 2026-07-28 basic/patterns/subscriptions#acknowledgment c2988971
    restated:
      - 2026-07-28 basic/patterns/subscriptions#acknowledgment 1ab29290
      - 2026-07-28 schema#subscriptionsacknowledgednotification 650472b9
      - 2026-07-28 schema#subscriptionsacknowledgednotification 2cf75637

  - id: subscriptions.id-on-notifications
    level: MUST
    actor: server
    summary: Each notification of a subscription carries that subscription's id in _meta.
    tested: [scenario, monitor]
    stated:
      - 2026-07-28 basic/index#meta 03f874b6
    restated:
      - 2026-07-28 schema#notificationmetaobject 552bdde7

  - id: subscriptions.acknowledgment-checked
    level: SHOULD
    actor: client
    summary: A client notices, and copes, when the server grants less than it asked for.
    tested: [scenario]
    stated:
      - 2026-07-28 basic/patterns/subscriptions#acknowledgment c0c481d3

  - id: subscriptions.correlated-by-id
    level: MUST
    actor: client
    summary: On stdio, a client assigns each notification to its subscription by the id in _meta.
    tested: [scenario]
    stated:
      - 2026-07-28 basic/patterns/subscriptions#receiving-notifications 595daa4f
    restated:
      - 2026-07-28 basic/transports/stdio#receiving-messages d9b05c40

  - id: subscriptions.graceful-close
    level: SHOULD
    actor: server
    summary: A server that ends a subscription answers its listen request first.
    tested: [scenario]
    stated:
      - 2026-07-28 basic/patterns/subscriptions#graceful-closure 3b5e41ab
    restated:
      - 2026-07-28 basic/patterns/subscriptions#cancellation 664a6041

  - id: subscriptions.resubscribe
    level: MUST
    actor: application
    summary: After reconnecting on stdio, a client subscribes again.
    untested: The application opens the new stdio connection, which an SDK cannot link to the old one.
    stated:
      - 2026-07-28 basic/patterns/subscriptions#graceful-closure f11ec18a
