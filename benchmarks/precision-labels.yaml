# Model-labelled: each round's readers were fresh coding agents that saw the challenges and nothing else.
version: 1
rounds:
- python:
    stands:
    - annotations-field-unknown
    - client-permits-elicitation-response-validated
    - client-permits-lifecycle-negotiated-capabilities
    - client-permits-meta-key-name
    - client-permits-tasks-forbidden-not-invoked
    - client-permits-tasks-required-invoked
    - client-permits-tasks-tool-needs-capability
    - client-tolerates-elicitation-url-valid
    - client-tolerates-jsonrpc-result-id
    - client-tolerates-progress-increases
    - client-violates-cancellation-stops-work
    - client-violates-elicitation-undeclared-mode-error
    - client-violates-http-new-session-after-404
    - client-violates-json-schema-unsupported-dialect
    - client-violates-jsonrpc-invalid-request
    - client-violates-jsonrpc-unknown-method
    - client-violates-ping-answered
    - client-violates-roots-internal-error
    - client-violates-roots-unsupported-error
    - client-violates-sampling-undeclared-tools-error
    - client-violates-tasks-related-metadata
    - client-violates-tasks-undeclared-ignored
    - client-violates-timeouts-cancels
    - elicit-request-form-params-requested-schema-contents-unchecked
    - elicit-request-url-params-required-not-enforced
    - error-data-unchecked
    - format-byte-unchecked
    - format-uri-template-unchecked
    - format-uri-unchecked
    - icon-field-unknown
    - implementation-field-unknown
    - initialize-request-params-type-unchecked
    - model-preferences-bound-missing
    - null-accepted
    - prompt-argument-field-unknown
    - prompt-reference-field-unknown
    - server-permits-elicitation-completion-known-id
    - server-permits-elicitation-declared-mode
    - server-permits-elicitation-required-error-lists
    - server-permits-elicitation-url-valid
    - server-permits-json-schema-valid
    - server-permits-lifecycle-negotiated-capabilities
    - server-permits-lifecycle-negotiated-version
    - server-permits-lifecycle-server-waits
    - server-permits-meta-key-name
    - server-permits-progress-increases
    - server-permits-progress-known-token
    - server-permits-prompts-embedded-mime-type
    - server-permits-sampling-tool-results-alone
    - server-permits-sampling-tool-use-answered
    - server-permits-tools-output-conforms
    - server-tolerates-jsonrpc-id-unique
    - server-tolerates-jsonrpc-notification-no-id
    - server-tolerates-jsonrpc-result-id
    - server-tolerates-lifecycle-initialize-first
    - server-violates-cancellation-no-response
    - server-violates-completion-internal-error
    - server-violates-http-get-stream-or-405
    - server-violates-http-get-stream-unrelated
    - server-violates-json-schema-unsupported-dialect
    - server-violates-jsonrpc-error-id
    - server-violates-jsonrpc-invalid-request
    - server-violates-jsonrpc-parse-error
    - server-violates-jsonrpc-unknown-method
    - server-violates-logging-capability
    - server-violates-pagination-invalid-cursor
    - server-violates-prompts-internal-error
    - server-violates-prompts-unknown-prompt
    - server-violates-resources-not-found
    - server-violates-tasks-capability
    - server-violates-tasks-invalid-cursor-error
    - server-violates-tasks-required-error
    - server-violates-tasks-result-exact
    - server-violates-tasks-result-when-terminal
    - server-violates-tasks-ttl-reported
    - server-violates-timeouts-cancels
    - strings-coerced
    - task-type-unchecked
    - tool-input-schema-contents-unchecked
    - tool-output-schema-contents-unchecked
    - tool-result-content-required-not-enforced
    falls:
      client-tolerates-elicitation-unknown-completion-ignored: The PoC sees the notification only through the catch-all message
        handler, which is handed incoming messages in general. The SDK retries nothing and changes no state, so nothing shown
        acts on the unknown id, and the application can still disregard it as the rule asks.
      client-tolerates-icons-unsafe-scheme-rejected: The rule is a precaution for whoever fetches or displays an icon, and
        is no ban on what a peer sends. The SDK only returns the tool list as data and never uses the URI, so the point where
        it has to be refused is not reached.
      client-violates-sampling-missing-result-error: The success answer comes from the PoC's own sampling callback, which
        gets the whole history and approves it unread. The same list of errors includes refusal by the user, so it is reasonable
        to put these errors on the application's handler; that makes this a case of permits or tolerates, not a breach by
        the SDK.
      client-violates-schema-required-task-ttl: The verdict never looks at ttl. Its pattern names five other fields and allows
        extra keys, so a correct reply with a null ttl would end in GAP too, and the control sends the very same request.
        The defect may be real, but the PoC has to test that the key is absent.
      server-permits-resources-binary-encoded: The PoC skips the SDK's decorator for reading resources, which takes bytes
        and encodes them itself, and writes its own function straight into the server's dispatch table. The bad blob comes
        from replacing the layer that does the encoding, so it shows nothing about the normal way to serve a resource.
      server-tolerates-tools-input-validated: The rule gives the server a duty and forbids the peer nothing, so it cannot
        carry a claim of this kind. Nor does it ask for strict type matching. Turning a numeric string into an integer and
        then checking it is a fair way to validate, and the PoC never shows the tool receiving a value outside its declared
        type or bound.
      server-violates-schema-required-task-ttl: The fault run matches five other fields of the created task and allows extra
        keys, without testing that ttl is absent. A correct reply with a null ttl would end in GAP too, so the verdict does
        not show the claim, although the defect may be real.
      server-violates-tasks-cancelled-stays: The rule forbids a cancelled task to take another status, and the section lets
        the receiver discard the task at any time. The PoC never checks for another status and passes on mere silence. A server
        that dies here has a real defect, but that does not show a breach of this rule.
      server-violates-tools-errors-in-result: The cited rule covers failures that arise inside a tool, and no tool runs here.
        The later sentence on unknown tools asks for some protocol error and names no code, whereas the claim and the check
        demand -32602, so a server that obeys the section with another code would be flagged too.
  typescript:
    stands:
    - arrays-accepted
    - call-tool-result-required-not-enforced
    - client-notifications-unvalidated
    - client-permits-elicitation-response-validated
    - client-permits-lifecycle-negotiated-capabilities
    - client-permits-meta-key-name
    - client-permits-roots-file-uri
    - client-permits-tasks-forbidden-not-invoked
    - client-permits-tasks-required-invoked
    - client-permits-tasks-tool-needs-capability
    - client-requests-unvalidated
    - client-results-unvalidated
    - client-tolerates-elicitation-unknown-completion-ignored
    - client-tolerates-jsonrpc-result-id
    - client-tolerates-progress-increases
    - client-violates-cancellation-in-progress
    - client-violates-cancellation-not-for-tasks
    - client-violates-cancellation-not-initialize
    - client-violates-cancellation-stops-work
    - client-violates-http-new-session-after-404
    - client-violates-json-schema-default-dialect
    - client-violates-json-schema-unsupported-dialect
    - client-violates-jsonrpc-invalid-params
    - client-violates-jsonrpc-invalid-request
    - client-violates-sampling-undeclared-tools-error
    - client-violates-tasks-related-metadata
    - client-violates-tasks-undeclared-ignored
    - client-violates-tools-output-validated
    - elicit-request-form-params-field-lost
    - elicit-request-form-params-field-unknown
    - error-data-unchecked
    - format-uri-template-unchecked
    - format-uri-unchecked
    - null-accepted
    - prompt-argument-field-lost
    - prompt-argument-field-unknown
    - prompt-reference-field-lost
    - prompt-reference-field-unknown
    - server-notifications-unvalidated
    - server-permits-elicitation-completion-known-id
    - server-permits-elicitation-required-error-lists
    - server-permits-elicitation-url-valid
    - server-permits-json-schema-valid
    - server-permits-lifecycle-negotiated-capabilities
    - server-permits-lifecycle-negotiated-version
    - server-permits-lifecycle-server-waits
    - server-permits-meta-key-name
    - server-permits-progress-increases
    - server-permits-progress-known-token
    - server-permits-prompts-embedded-mime-type
    - server-permits-resources-binary-encoded
    - server-permits-resources-uri-syntax
    - server-permits-sampling-tool-results-alone
    - server-permits-sampling-tool-use-answered
    - server-requests-unvalidated
    - server-results-unvalidated
    - server-tolerates-base-utf-8
    - server-tolerates-http-single-message-body
    - server-tolerates-jsonrpc-id-unique
    - server-tolerates-jsonrpc-result-id
    - server-tolerates-lifecycle-initialize-first
    - server-violates-cancellation-stops-work
    - server-violates-elicitation-received-validated
    - server-violates-http-get-stream-or-405
    - server-violates-http-origin-validated
    - server-violates-jsonrpc-invalid-params
    - server-violates-jsonrpc-invalid-request
    - server-violates-jsonrpc-parse-error
    - server-violates-pagination-invalid-cursor
    - server-violates-resources-not-found
    - server-violates-tasks-id-parameter-decides
    - server-violates-tasks-required-error
    - server-violates-tasks-undeclared-ignored
    - tool-field-unknown
    - tool-result-content-required-not-enforced
    - url-elicitation-required-error-field-lost
    falls:
      client-tolerates-icons-unsafe-scheme-rejected: The rule is a precaution for whoever fetches or displays an icon, not
        a limit on what a peer sends. The SDK does neither and only returns the tool list, so the application can still refuse
        the URI before any use.
      client-violates-sampling-missing-result-error: The success reply comes from the PoC's own handler, which accepts any
        history unread. The section lists these errors beside a user's refusal, so it can fairly be read as a duty of the
        application's sampling code, which is free to raise -32602. That supports tolerates, not violates.
      server-tolerates-resources-uri-validated: The rule tells the server as a whole to check URIs; it sets no limit on the
        peer and does not say the check must precede the handler. With the low-level Server the application's handler resolves
        the URI and is the place to check it, and it is the PoC's handler that skips this.
      server-violates-tools-errors-in-result: The cited rule covers failures that come from a tool, and here no tool exists
        or runs. The next paragraph advises a protocol error for an unknown tool but names no code, while the PoC reports
        a gap for anything except -32602, so it would also flag a protocol error that the section allows.
- python:
    stands:
    - client-permits-cancellation-own-request
    - client-permits-lifecycle-negotiated-version
    - client-permits-progress-stops-after-completion
    - client-tolerates-base-utf-8
    - client-tolerates-elicitation-completion-known-id
    - client-tolerates-jsonrpc-id-unique
    - client-tolerates-sampling-missing-result-error
    - client-violates-schema-required-task-ttl
    - server-permits-resources-binary-encoded
    - server-violates-jsonrpc-one-response
    falls:
      server-violates-tools-errors-in-result: The quoted SHOULD covers errors that come from a tool, and here no tool runs.
        Unknown tools appear only in a separate sentence with a lowercase 'should', which can fairly be read as advice.
  typescript:
    stands:
    - client-drops-http-client-reads-both
    - client-permits-cancellation-own-request
    - client-permits-lifecycle-negotiated-version
    - client-permits-progress-stops-after-completion
    - client-tolerates-base-utf-8
    - client-tolerates-elicitation-completion-known-id
    - client-tolerates-jsonrpc-id-unique
    - client-tolerates-sampling-missing-result-error
    - server-violates-cancellation-not-for-tasks
    - server-violates-http-stream-has-response
    - server-violates-jsonrpc-error-id
    - server-violates-jsonrpc-unknown-method
    falls:
      server-violates-json-schema-prefer-default-dialect: The same section lets a schema name another dialect in $schema,
        and the SDK does just that. 2020-12 is the preferred one of several allowed choices.
      server-violates-tools-errors-in-result: The quoted SHOULD covers errors that come from a tool, and here no tool runs.
        Unknown tools appear only in a separate sentence with a lowercase 'should', which can fairly be read as advice.
- python:
    falls:
      server-tolerates-tasks-related-metadata: 'The rule covers only messages related to a task, and the PoC has no task:
        it sends a plain tools/call, never sets up task support and creates none. Its control treats the same call without
        the key as valid, so there is no associated task ID to match.'
  typescript:
    stands:
    - client-tolerates-tasks-created-at
