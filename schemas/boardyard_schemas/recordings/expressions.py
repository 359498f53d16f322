# SPDX-License-Identifier: Apache-2.0
"""Expressions over a template's variables: as C writes them, and as postfix terms."""

import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from boardyard_schemas.problems import BadInputError
from boardyard_schemas.recordings.layout import ALL_BITS, MAX_STACK, MAX_TERMS


class Operator(NamedTuple):
    code: int
    operands: int
    binding: int
    apply: Callable[..., int]


END, CONSTANT, VARIABLE = 0, 1, 2
OPERATORS = {
    "~": Operator(3, 1, 11, operator.invert),
    "!": Operator(4, 1, 11, operator.not_),
    "+": Operator(5, 2, 9, operator.add),
    "-": Operator(6, 2, 9, operator.sub),
    "*": Operator(7, 2, 10, operator.mul),
    "/": Operator(8, 2, 10, operator.floordiv),
    "%": Operator(9, 2, 10, operator.mod),
    "&": Operator(10, 2, 5, operator.and_),
    "|": Operator(11, 2, 3, operator.or_),
    "^": Operator(12, 2, 4, operator.xor),
    "<<": Operator(13, 2, 8, lambda a, b: a << min(b, 64)),
    ">>": Operator(14, 2, 8, lambda a, b: a >> min(b, 64)),
    "==": Operator(15, 2, 6, operator.eq),
    "!=": Operator(16, 2, 6, operator.ne),
    "<": Operator(17, 2, 7, operator.lt),
    "<=": Operator(18, 2, 7, operator.le),
    ">": Operator(19, 2, 7, operator.gt),
    ">=": Operator(20, 2, 7, operator.ge),
    "&&": Operator(21, 2, 2, lambda a, b: bool(a and b)),
    "||": Operator(22, 2, 1, lambda a, b: bool(a or b)),
}
SYMBOLS = {known.code: symbol for symbol, known in OPERATORS.items()}
_TOKEN = re.compile(r"\w+|<<|>>|[=!<>]=|&&|\|\||\S", re.ASCII)
_NUMBER = re.compile(r"0[xX][0-9a-fA-F]{1,16}|0|[1-9][0-9]{0,19}")


class Named(NamedTuple):
    """A variable: its ref in a file, or 0 before it is in one."""

    name: str
    ref: int = 0


Term = int | Named | str
"""A constant, a variable, or an operator's symbol."""
Expression = Sequence[Term]


def parse(text: str) -> list[Term]:
    """Takes C's operators, with C's precedence."""
    try:
        terms = list(_postfix(_TOKEN.findall(text)))
        _check_size(terms)
    except ValueError as error:
        message = f"The expression {text!r:.100} {error}."
        raise BadInputError.at((), message, "Write it as C would, or split it.") from None
    return terms


def _postfix(tokens: list[str]) -> Iterator[Term]:
    waiting: list[str] = []
    wants_value = True
    for token in tokens:
        operands = OPERATORS[token].operands if token in OPERATORS else 0
        if wants_value and (token == "(" or operands == 1):
            waiting.append(token)
        elif wants_value:
            yield _value(token)
            wants_value = False
        elif token == ")" and "(" in waiting:
            yield from _release(waiting, 0)
            waiting.pop()
        elif operands == 2:
            yield from _release(waiting, OPERATORS[token].binding)
            waiting.append(token)
            wants_value = True
        else:
            raise ValueError(f"has {token!r:.30} where an operator belongs")
    if wants_value or "(" in waiting:
        raise ValueError("ends too soon")
    yield from reversed(waiting)


def _release(waiting: list[str], binding: int) -> Iterator[str]:
    while waiting and waiting[-1] != "(" and OPERATORS[waiting[-1]].binding >= binding:
        yield waiting.pop()


def _value(token: str) -> Term:
    if token.isidentifier() and token.isascii():
        return Named(token)
    if _NUMBER.fullmatch(token) and int(token, 0) <= ALL_BITS:
        return int(token, 0)
    raise ValueError(f"has {token!r:.30} where a name or a 64-bit number belongs")


def _check_size(terms: Expression) -> None:
    depth = 0
    for term in terms:
        depth += 1 - (OPERATORS[term].operands if isinstance(term, str) else 0)
        if depth > MAX_STACK or len(terms) >= MAX_TERMS:
            raise ValueError(f"has over {MAX_TERMS - 1} terms or nests over {MAX_STACK} deep")


def evaluate(expression: Expression, values: Mapping[Named, int]) -> int | None:
    """None if it divides by zero."""
    stack: list[int] = []
    for term in expression:
        if isinstance(term, str):
            known = OPERATORS[term]
            try:
                stack[-known.operands :] = [known.apply(*stack[-known.operands :]) & ALL_BITS]
            except ZeroDivisionError:
                return None
        else:
            stack.append(values[term] if isinstance(term, Named) else term)
    return stack[0]


def spell(expression: Expression) -> str:
    """Brackets wherever operators mix, as few people recall whether & binds tighter than ==."""
    stack: list[tuple[str | int, str | None]] = []
    for term in expression:
        if not isinstance(term, str):
            stack.append((term.name if isinstance(term, Named) else term, None))
        elif OPERATORS[term].operands == 1:
            stack.append((term + _operand(*stack.pop(), term), None))
        else:
            right, (left, left_symbol) = _operand(*stack.pop(), term), stack.pop()
            left = _operand(left, None if left_symbol == term else left_symbol, term)
            stack.append((f"{left} {term} {right}", term))
    return _operand(stack[0][0], None, "")


def _operand(spelled: str | int, own_symbol: str | None, symbol: str) -> str:
    if isinstance(spelled, int):
        is_bits = spelled > (9 if symbol in ("&", "|", "^", "~") else 4096)
        return hex(spelled) if is_bits else str(spelled)
    return f"({spelled})" if own_symbol else spelled


def variables_of(expression: Expression) -> list[Named]:
    return list(dict.fromkeys(term for term in expression if isinstance(term, Named)))
