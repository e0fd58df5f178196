"""The TypeScript SDK: 1.x in one package, and 2.x in one for each role."""
