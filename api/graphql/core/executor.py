"""graphql-core's executor, without the memory that it keeps of a subscription's past items."""

from typing import Any

from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext


class Executor(StrawberryGraphQLCoreExecutionContext):
    def build_per_event_executor(self, payload: Any) -> Any:
        """Give each item of a subscription an empty cache of selected fields.

        graphql-core shares one cache between all items, and adds new entries to it for each item.
        """
        executor: Any = super().build_per_event_executor(payload)
        executor._relevant_sub_fields = {}  # noqa: SLF001
        return executor
