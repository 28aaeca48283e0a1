import json


def write_json(value: object) -> str:
    """The form in which JSON is stored and measured, with no spaces or needless escapes."""
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)
