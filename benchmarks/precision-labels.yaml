version: 1
rounds: []
