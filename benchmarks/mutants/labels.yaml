# Model-labelled: why a mutant was not killed.
#   equivalent  With default settings, no peer or application can tell it from the original.
#   outside     It can be told, but no rule of the specification or of JSON-RPC forbids what it does.
#   missed      It breaks a rule, and the audit has no finding for it.
version: 1
labels:
  equivalent:
    python/client/session.py:414:16/remove-other-error: The next line validates None against the schema, and raises.
    python/client/streamable_http.py:307:13/remove-other-error: The only caller has already seen a token.
    python/server/lowlevel/server.py:557:25/remove-protocol-error: An unbound name raises next, which gives an error result too.
    python/server/transport_security.py:110:16/remove-protocol-error: The transport checks the content type again.
    python/types.py:173:13/make-optional: The result's own model refuses None.
    python/types.py:752:13/make-optional: The session reads the token from None and raises, before any callback.
    typescript/client/index.js:247:20/remove-protocol-error: The same schema has been applied before the wrapper runs.
    typescript/client/index.js:374:20/remove-other-error: It runs only with enforceStrictCapabilities.
    typescript/client/index.js:422:20/remove-other-error: The request is still refused, since no mode was declared.
    typescript/server/mcp.js:196:12/remove-protocol-error: The next lines parse undefined against the schema, and throw.
    typescript/server/webStandardStreamableHttp.js:675:16/remove-other-error: The SDK gives every response its request's id.
    typescript/shared/protocol.js:150:24/remove-protocol-error: The SDK's store keeps a task that it has just cancelled.
    typescript/types.js:1953:13/loosen-type: The envelope applies the same schema to params.
    typescript/types.js:29:10/loosen-type: No message is parsed with this schema.
    python/server/lowlevel/server.py:561:28/remove-protocol-error: The next branch validates None against the schema, and gives an error result.
    python/server/streamable_http.py:166:12/remove-other-error: The SDK makes its own session ids, in hexadecimal.
    python/server/streamable_http.py:496:24/remove-protocol-error: The session manager has already routed by this id.
    python/server/validation.py:95:12/remove-other-error: The next guard refuses the same history.
    typescript/client/index.js:379:20/remove-other-error: It runs only with enforceStrictCapabilities.
    typescript/server/index.js:159:20/remove-other-error: It runs only with enforceStrictCapabilities.
    typescript/server/webStandardStreamableHttp.js:257:12/remove-protocol-error: The only caller has already seen an event store.
    python/types.py:1345:12/make-optional: The client iterates over None and raises.
    python/types.py:1543:13/make-optional: The client reads from None, and answers with an error.
    python/types.py:1922:19/loosen-type: No message is parsed with this model.
    python/types.py:544:13/make-optional: No message is parsed with this model.
    typescript/types.js:543:22/make-optional: The client refuses a version that it does not support.
    python/server/streamable_http.py:845:12/remove-protocol-error: The session manager has already routed by this id.
    typescript/client/index.js:281:12/remove-other-error: Nothing calls this method.
    typescript/client/index.js:301:16/remove-other-error: A request never resolves to undefined.
    typescript/client/index.js:368:20/remove-other-error: It runs only with enforceStrictCapabilities.
    typescript/shared/protocol.js:1063:20/remove-protocol-error: The SDK's store refuses the same change.
    python/types.py:694:22/loosen-type: The client refuses a version that it does not support.
  outside:
    python/client/session.py:320:12/remove-other-error: Two ways to pass a cursor are the SDK's own API.
    python/client/session.py:519:12/remove-other-error: Two ways to pass a cursor are the SDK's own API.
    python/client/session_group.py:429:12/remove-protocol-error: Tools of different servers may share a name.
    python/server/streamable_http.py:698:12/remove-protocol-error: A client may hold several streams, so this refusal is itself a finding.
    python/server/streamable_http_manager.py:106:16/remove-other-error: It guards the order of the SDK's own calls.
    python/server/streamable_http_manager.py:143:12/remove-other-error: It guards the order of the SDK's own calls.
    python/shared/session.py:127:12/remove-other-error: It guards the order of the SDK's own calls.
    python/shared/session.py:142:12/remove-other-error: It guards the order of the SDK's own calls.
    typescript/client/streamableHttp.js:358:28/remove-other-error: It concerns OAuth, which the population is meant to leave out.
    typescript/client/streamableHttp.js:402:22/remove-protocol-error: The answer is still not taken; how the caller learns that is open.
    typescript/server/index.js:98:12/remove-other-error: It guards an argument of the SDK's own API.
    typescript/server/mcp.js:425:16/remove-protocol-error: Disabling a prompt is the SDK's own feature.
    typescript/server/middleware/hostHeaderValidation.js:50:12/remove-protocol-error: The specification demands a check of Origin, not of Host.
    typescript/server/webStandardStreamableHttp.js:425:20/remove-protocol-error: No rule says how a second initialize is answered.
    typescript/shared/protocol.js:578:29/remove-protocol-error: How a caller learns of a cancelled task is open.
    typescript/shared/protocol.js:790:12/remove-other-error: It guards the order of the SDK's own calls.
    typescript/shared/protocol.js:950:12/remove-other-error: It guards the SDK's own settings.
    typescript/types.js:120:6/drop-constraint: The schema allows further members in a request.
    typescript/types.js:1374:28/drop-constraint: It is an option of the SDK, in no message.
    typescript/types.js:1665:16/make-optional: Without it the message is valid as a StringSchema.
    typescript/types.js:534:17/loosen-type: 2025-11-25 has no such field.
    typescript/types.js:786:25/drop-constraint: The schema gives lastModified no format.
    python/client/session.py:281:12/remove-other-error: Two ways to pass a cursor are the SDK's own API.
    python/client/session.py:447:12/remove-other-error: Two ways to pass a cursor are the SDK's own API.
    python/client/session_group.py:245:12/remove-protocol-error: It guards the SDK's own grouping of servers.
    python/client/session_group.py:421:12/remove-protocol-error: It guards the SDK's own grouping of servers.
    python/shared/session.py:140:12/remove-other-error: It guards the order of the SDK's own calls.
    typescript/server/webStandardStreamableHttp.js:139:12/remove-other-error: It guards the order of the SDK's own calls.
    typescript/server/webStandardStreamableHttp.js:78:12/remove-other-error: It guards the order of the SDK's own calls.
    typescript/shared/protocol.js:216:12/remove-other-error: It guards the order of the SDK's own calls.
    typescript/shared/protocol.js:1059:20/remove-protocol-error: It guards the order of the SDK's own calls.
    python/server/streamable_http.py:455:16/remove-protocol-error: No rule names the content type of a POST.
    python/server/streamable_http.py:752:12/remove-protocol-error: To answer a DELETE with 405 is a MAY.
    python/server/transport_security.py:119:12/remove-protocol-error: The specification demands a check of Origin, not of Host.
    typescript/client/streamableHttp.js:276:12/remove-other-error: It concerns OAuth, which the population is meant to leave out.
    typescript/client/streamableHttp.js:37:12/remove-other-error: It concerns OAuth, which the population is meant to leave out.
    typescript/client/streamableHttp.js:447:16/remove-protocol-error: How a caller learns of a failed DELETE is open.
    typescript/server/mcp.js:298:12/remove-protocol-error: Disabling a prompt is the SDK's own feature.
    typescript/server/webStandardStreamableHttp.js:266:20/remove-protocol-error: No rule says how an unknown event id is answered.
    typescript/shared/protocol.js:1002:16/remove-protocol-error: It only decides when a cancelled wait ends.
    python/client/session_group.py:413:12/remove-protocol-error: It guards the SDK's own grouping of servers.
    python/server/streamable_http.py:447:12/remove-other-error: It guards the order of the SDK's own calls.
    python/server/streamable_http.py:666:12/remove-other-error: It guards the order of the SDK's own calls.
    python/shared/session.py:115:16/remove-other-error: It guards the order of the SDK's own calls.
    typescript/shared/protocol.js:1022:20/remove-other-error: It guards the order of the SDK's own calls.
    python/server/streamable_http.py:564:25/remove-protocol-error: No rule says what a request gets when its session ends first.
    typescript/client/index.js:578:12/remove-other-error: It guards an argument of the SDK's own API.
    typescript/client/streamableHttp.js:266:12/remove-other-error: It concerns OAuth, which the population is meant to leave out.
    typescript/client/streamableHttp.js:316:24/remove-protocol-error: It concerns OAuth, which the population is meant to leave out.
    typescript/client/streamableHttp.js:328:24/remove-other-error: It concerns OAuth, which the population is meant to leave out.
    typescript/server/webStandardStreamableHttp.js:271:20/remove-protocol-error: No rule forbids resuming a stream that is still open.
    typescript/types.js:333:20/loosen-type: 2025-11-25 has no such field.
  missed:
    python/types.py:1345:12/loosen-type: Valid messages fail too, so controls fail and the checks are inconclusive.
    python/types.py:752:13/loosen-type: Valid messages fail too, so controls fail and the checks are inconclusive.
    typescript/client/index.js:256:24/remove-protocol-error: The puppet's tasks come from the SDK's store, and are always valid.
    typescript/experimental/tasks/client.js:78:20/remove-protocol-error: The puppet does not use callToolStream.
    python/types.py:1892:13/loosen-type: Valid messages fail too, so controls fail and the checks are inconclusive.
    python/types.py:598:13/loosen-type: Valid messages fail too, so controls fail and the checks are inconclusive.
    typescript/types.js:1082:11/loosen-type: Valid messages fail too, so controls fail and the checks are inconclusive.
    python/server/experimental/task_result_handler.py:232:12/remove-protocol-error: No scenario answers a task's request with an error.
    typescript/server/mcp.js:318:12/remove-protocol-error: No scenario completes for an unknown template.
    typescript/server/webStandardStreamableHttp.js:596:12/remove-protocol-error: The puppet's router gives a request without a session id to a new transport.
    python/types.py:1023:13/loosen-type: Valid messages fail too, so controls fail and the checks are inconclusive.
    python/types.py:1023:13/make-optional: The request is still refused, with a code that no scenario asks about.
    typescript/types.js:1595:12/loosen-type: The result is probed only for a request without tools.
    typescript/types.js:43:13/loosen-type: The schema ties this definition to no message, so it has no witness.
    python/server/streamable_http_manager.py:284:13/remove-protocol-error: No scenario sends a session id that was never issued.
    typescript/client/streamableHttp.js:312:16/remove-protocol-error: No scenario puts a valid answer under an error status.
    typescript/server/index.js:249:20/remove-other-error: No scenario serves task methods without the capability.
    typescript/server/mcp.js:113:20/remove-protocol-error: The puppet gives every tool with taskSupport a task handler.
    typescript/types.js:43:13/make-optional: The schema ties this definition to no message, so it has no witness.
