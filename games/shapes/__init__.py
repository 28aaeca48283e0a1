"""The shapes of requests and answers, declared once for REST, OpenAPI and GraphQL.

A docstring under a field is its public description.
"""
