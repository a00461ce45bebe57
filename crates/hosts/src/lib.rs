//! MCP, hooks, set-up and the socket signer.
