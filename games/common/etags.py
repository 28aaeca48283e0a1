"""Reading the tags that a client sends back."""

import re

# The APIs' tags are 32 hex digits, and a static file's is two hex numbers.
_OURS = re.compile(r"[0-9a-f]{32}|[0-9a-f]{1,16}-[0-9a-f]{1,16}")


def read_tags(header: str) -> list[str]:
    """Our own tags in an `If-Match` or `If-None-Match`, as we wrote them.

    A proxy that compresses an answer makes its tag weak, or adds a suffix such as `-gzip`, and
    some clients drop the quotes. The tag still names the same content.
    """
    return [f'"{tag}"' for tag in _OURS.findall(header)]
