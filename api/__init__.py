"""HTTP: REST, GraphQL and what a browser sees. It parses, calls `games`, and answers."""
