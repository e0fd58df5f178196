"""What a report says about the ``schema.<keyword>`` rules, which stand for the schema's constraints."""

from mcpguard.model import RuleInfo

_SUMMARIES = {
    "type": "A value has the JSON type that the schema gives it.",
    "required": "An object has every property that the schema requires.",
    "const": "A value that the schema fixes is exactly that value.",
    "enum": "A value is one of those that the schema lists.",
    "minimum": "A number is not below the schema's lower bound.",
    "maximum": "A number is not above the schema's upper bound.",
    "maxItems": "A list is no longer than the schema allows.",
    "format": "A string has the format that the schema names, such as a URI or Base64.",
    "anyOf": "A value fits one of the schema's alternatives.",
    "properties": "A property that the schema defines is accepted and kept.",
    "additionalProperties": "Further properties are accepted where allowed, and have the schema's type.",
    "valid": "A message that the schema allows is accepted whole.",
}
SCHEMA_RULES = tuple(f"schema.{keyword}" for keyword in _SUMMARIES)


def describe_schema_rule(keyword: str, url: str) -> RuleInfo:
    """The description of any keyword. ``format`` only annotates, so it is no MUST."""
    summary = _SUMMARIES.get(keyword, f"A value satisfies the schema's `{keyword}` keyword.")
    return RuleInfo(level="SHOULD" if keyword == "format" else "MUST", url=url, summary=summary)
