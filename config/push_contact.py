"""The address at which a Web Push service can reach the operator (RFC 8292).

Apple refuses every notification whose contact is malformed or not on a public domain. Other
services take such a contact, so nothing else would show the mistake.
"""

import re

_DOMAIN = r"(?:[a-zA-Z0-9-]+\.)+(?P<ending>[a-zA-Z][a-zA-Z0-9-]+)"
_FORMS = (rf"mailto:[\w.%+'-]+@{_DOMAIN}", rf"https://{_DOMAIN}(?::\d+)?(?:/[!-~]*)?")
_PRIVATE_ENDINGS = {"internal", "invalid", "local", "localdomain", "localhost"}


def find_contact_fault(contact: str) -> str | None:
    """What the operator must change, if Apple would refuse this contact."""
    for form in _FORMS:
        found = re.fullmatch(form, contact, re.ASCII)
        if found and found["ending"].lower() not in _PRIVATE_ENDINGS:
            return None
    return (
        f"Notifications can't reach Safari with the contact {contact!r}, so set "
        "KINGDOM_PUSH_CONTACT to an address on a public domain, such as mailto:you@example.com"
    )
