"""Every write, a file a subject. REST, GraphQL, tasks, commands and the admin all call these."""
