"""Holds JSON to a vendor's request types, with none of their leniency.

The SDKs do not check their `TypedDict`s, and pydantic skips unknown keys and reads an `Iterable` lazily.
"""

import collections.abc
import functools
import types
import typing

import typing_extensions as extensions


class Mismatch(AssertionError):
    pass


@functools.cache
def fields(shape):
    hints = extensions.get_type_hints(shape, include_extras=True)
    required = {key for key, hint in hints.items() if extensions.get_origin(hint) is extensions.Required}
    return hints, required


def check(value, shape, path="body"):
    origin, arguments = extensions.get_origin(shape), extensions.get_args(shape)

    def expect(holds):
        if not holds:
            raise Mismatch(f"{path}: {value!r:.80} is no {shape!r:.200}")

    if origin in (extensions.Required, extensions.NotRequired, extensions.Annotated):
        check(value, arguments[0], path)
    elif origin in (typing.Union, types.UnionType):
        expect(any(fits(value, choice) for choice in arguments))
    elif origin in (typing.Literal, extensions.Literal):
        expect(any(value == choice and type(value) is type(choice) for choice in arguments))
    elif origin in (list, collections.abc.Iterable, collections.abc.Sequence):
        expect(isinstance(value, list))
        for index, item in enumerate(value):
            check(item, arguments[0], f"{path}[{index}]")
    elif origin is dict:
        expect(isinstance(value, dict))
        for key, item in value.items():
            check(item, arguments[1], f"{path}.{key}")
    elif extensions.is_typeddict(shape):
        hints, required = fields(shape)
        expect(isinstance(value, dict) and required <= value.keys() <= hints.keys())
        for key, item in value.items():
            check(item, hints[key], f"{path}.{key}")
    else:
        # Whatever else it is, such as a response model, JSON does not pass for it.
        expect(shape is object or type(value) is shape)


def fits(value, shape):
    try:
        check(value, shape)
    except Mismatch:
        return False
    return True
