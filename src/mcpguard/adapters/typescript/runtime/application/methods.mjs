// The SDK's names for the protocol's methods.

/** The stem of a request's schema and of its result's in 1.x, and the client's method that sends it. */
export const REQUESTS = {
  ping: ["Ping", "Empty"],
  "completion/complete": ["Complete", "Complete", "complete"],
  "logging/setLevel": ["SetLevel", "Empty"],
  "prompts/get": ["GetPrompt", "GetPrompt", "getPrompt"],
  "prompts/list": ["ListPrompts", "ListPrompts", "listPrompts"],
  "resources/list": ["ListResources", "ListResources", "listResources"],
  "resources/templates/list": ["ListResourceTemplates", "ListResourceTemplates", "listResourceTemplates"],
  "resources/read": ["ReadResource", "ReadResource", "readResource"],
  "resources/subscribe": ["Subscribe", "Empty", "subscribeResource"],
  "resources/unsubscribe": ["Unsubscribe", "Empty", "unsubscribeResource"],
  "tools/call": ["CallTool", "CallTool", "callTool"],
  "tools/list": ["ListTools", "ListTools", "listTools"],
  "tasks/get": ["GetTask", "GetTask"],
  "tasks/result": ["GetTaskPayload", "GetTaskPayload"],
  "tasks/list": ["ListTasks", "ListTasks"],
  "tasks/cancel": ["CancelTask", "CancelTask"],
  "sampling/createMessage": ["CreateMessage", "CreateMessage"],
  "elicitation/create": ["Elicit", "Elicit"],
  "roots/list": ["ListRoots", "ListRoots"],
};

/** The stem of a notification's schema in 1.x. */
export const NOTIFICATIONS = {
  "notifications/initialized": "Initialized",
  "notifications/message": "LoggingMessage",
  "notifications/roots/list_changed": "RootsListChanged",
  "notifications/tasks/status": "TaskStatus",
  "notifications/resources/updated": "ResourceUpdated",
  "notifications/resources/list_changed": "ResourceListChanged",
  "notifications/tools/list_changed": "ToolListChanged",
  "notifications/prompts/list_changed": "PromptListChanged",
  "notifications/elicitation/complete": "ElicitationComplete",
};

/** A server's method for a change, and that of the 2026-07-28 HTTP handler, which has no lasting server. */
export const CHANGES = {
  "notifications/tools/list_changed": ["sendToolListChanged", "toolsChanged"],
  "notifications/prompts/list_changed": ["sendPromptListChanged", "promptsChanged"],
  "notifications/resources/list_changed": ["sendResourceListChanged", "resourcesChanged"],
};

/** A handler for one of these would replace the very code that is under audit. */
export const HANDLED_BY_THE_SDK = [
  "initialize",
  "server/discover",
  "subscriptions/listen",
  "notifications/cancelled",
  "notifications/progress",
];

/** The capability that a handler needs, by the handler's role. */
export const CAPABILITIES = {
  server: {
    "tools/": { tools: {} },
    "prompts/": { prompts: {} },
    "resources/": { resources: {} },
    "resources/subscribe": { resources: { subscribe: true } },
    "resources/unsubscribe": { resources: { subscribe: true } },
    "logging/": { logging: {} },
    "completion/": { completions: {} },
    "tasks/": { tasks: { list: {}, cancel: {} } },
  },
  client: {
    "sampling/": { sampling: {} },
    "elicitation/": { elicitation: { form: {}, url: {} } },
    "roots/": { roots: { listChanged: true } },
    "tasks/": { tasks: { list: {}, cancel: {} } },
  },
};

export const TASK_REQUESTS = {
  server: { tools: { call: {} } },
  client: { sampling: { createMessage: {} }, elicitation: { create: {} } },
};
