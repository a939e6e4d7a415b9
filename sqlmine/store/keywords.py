"""Turns a misspelt keyword argument into an InputError that suggests the right one."""

from collections.abc import Callable, Iterable
from dataclasses import fields
from difflib import get_close_matches
from functools import wraps
from inspect import signature
from typing import Any, ParamSpec, TypeVar

from sqlmine.errors import InputError

P = ParamSpec("P")
T = TypeVar("T")


def list_field_names(*classes: Any) -> list[str]:
    return [field.name for each in classes for field in fields(each)]


def check_keywords(
    extra_names: Iterable[str] = (),
) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """The function takes its named parameters, and `extra_names` through `**`."""

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        parameters = signature(function).parameters.values()
        named = [each.name for each in parameters if each.kind != each.VAR_KEYWORD]
        known = {*named, *extra_names} - {"self"}

        @wraps(function)
        def call_checked(*arguments: P.args, **keywords: P.kwargs) -> T:
            for unknown in sorted(keywords.keys() - known):
                matches = get_close_matches(unknown, known, 1)
                hint = f" Did you mean {matches[0]}?" if matches else ""
                raise InputError(f"{function.__name__}() has no option {unknown}.{hint}")
            return function(*arguments, **keywords)

        return call_checked

    return decorate
