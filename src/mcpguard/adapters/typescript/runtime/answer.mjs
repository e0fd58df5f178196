/** Hand a script's result to node.py, and end whatever the SDK left running. */
export function answer(value) {
  process.stdout.write(`\nMCPGUARD_ANSWER ${JSON.stringify(value)}\n`, () => process.exit(0));
}
