stdio.stdout-only-messages/server/violates: &logs
  - {when: {received: $any}, add: [{text: "INFO message sent"}]}
stdio.stdout-only-messages/server/violates/tool: *logs
stdio.stdin-only-messages/client/violates: *logs

# Line breaks are written as they are.
stdio.one-line/server/violates:
  - when: {received: {result: {content: [{text: {$regex: "\\n"}}]}}}
    drop: true
    add: &pieces [{text: '{"text": "before'}, {text: 'after"}'}]
stdio.one-line/client/violates:
  - {when: {received: {params: {arguments: {words: {$regex: "\\n"}}}}}, drop: true, add: *pieces}

stdio.shutdown-closes-input/client/violates: &stays-open
  - {when: {closed: true}, drop: true}
stdio.exits-on-eof/server/violates: *stays-open
