# SPDX-License-Identifier: Apache-2.0
"""A tiny assembler for V3D 4.2's QPU, to test the model of the GPU with.

A line is `ADD ; MUL ; SIGNALS`, with parts left empty or out, as in
`fadd.ifa rf1.l, r0.abs, 2.0 ; ; thrsw`. `name:` is a label, and `b.anya name` goes to it.
"""

import re

# Each has its opcode, and the muxes that are part of that.
_ADD = {"add": (56,), "sub": (60,), "and": (181,), "or": (182,), "xor": (183,)}
_ADD |= {"min": (120,), "max": (121,), "umin": (122,), "umax": (123,)}
_ADD |= {"shl": (124,), "shr": (125,), "asr": (126,), "ror": (127,)}
_ADD |= {"not": (186, 0), "neg": (186, 1), "recip": (186, 5), "clz": (252, 3)}
_ADD |= {"rsqrt": (188, 3), "exp": (188, 4), "log": (188, 5), "sin": (188, 6)}
_ADD |= {"itof": (252, 0), "utof": (252, 4), "nop": (187, 0, 0), "tidx": (187, 0, 1)}
_ADD |= {"eidx": (187, 0, 2), "msf": (187, 2, 0), "barrierid": (187, 2, 4), "tmuwt": (187, 2, 5)}
_ADD |= {"flafirst": (187, 2, 7), "flnafirst": (187, 3, 0), "fdx": (247, 0)}
_ADD_OF_FLOATS = {"fadd": 0, "vfpack": 48, "fsub": 64, "fmin": 128, "fmax": 128, "fcmp": 192}
_ROUNDINGS = {"fround": (1, 0), "ftoin": (1, 3), "ftrunc": (1, 4), "ftoiz": (1, 7)}
_ROUNDINGS |= {"ffloor": (2, 0), "ftouz": (2, 3), "fceil": (2, 4)}
_MUL = {"add": (1,), "sub": (2,), "umul24": (3,), "smul24": (9,), "multop": (10,)}
_MUL |= {"mov": (15, 7), "nop": (15, 4, 0)}
_MAGIC = {f"r{n}": n for n in range(6)}
_MAGIC |= {"-": 6, "unifa": 9, "tmud": 11, "tmua": 12, "tmuau": 13, "syncb": 18, "tmus": 33}
_MAGIC |= {"r5rep": 55}
_SIGNALS = {"thrsw": 1, "ldunif": 2, "ldtmu": 4, "ldvary": 8, "ldunifrf": 12, "ldunifa": 24}
_SIGNALS |= {"ldunifarf": 25}
_IMMEDIATES = [*map(str, [*range(16), *range(-16, 0)]), *(str(2.0**n) for n in range(-8, 8))]
_UNPACKS = ["abs", "", "l", "h"]
_PACKS = ["", "l", "h"]
_CONDITIONS = ["ifa", "ifb", "ifna", "ifnb"]
_FLAG_CHANGES = ["", "pushz", "pushn", "pushc"]
_FLAG_CHANGES += [f"{how}{flag}" for flag in "znc" for how in ("and", "andn", "norn", "nor")]
_BRANCHES = ["", None, "a0", "na0", "alla", "anyna", "anya", "allna"]


def assemble(text):
    lines, labels = [], {}
    for line in filter(None, (line.partition("#")[0].strip() for line in text.splitlines())):
        if line.endswith(":"):
            labels[line[:-1]] = len(lines)
        else:
            lines.append(line)
    return [
        _branch(*found.groups(""), labels, at)
        if (found := re.fullmatch(r"b(u?)(?:\.(\w+?)(p?))? (\w+)", line))
        else _alu_instruction(line)
        for at, line in enumerate(lines)
    ]


def _branch(moves_uniforms, when, live_only, label, labels, at):
    offset = 8 * (labels[label] - at - 4) % 2**32
    word = 2 << 56 | (offset >> 3 & 0x1FFFFF) << 35 | _BRANCHES.index(when) << 32
    return (
        word | offset >> 24 << 24 | bool(live_only) << 21 | 1 << 12 | 3 * len(moves_uniforms) << 14
    )


def _split(word):
    name, suffix = re.fullmatch(r"(.*?)(?:\.([a-z]+))?", word).groups("")
    return name, suffix


class _Files:
    """The two register-file addresses that an instruction's operands share."""

    def __init__(self):
        self.a = self.b = None

    def mux(self, name):
        if name in _MAGIC:
            return _MAGIC[name]
        if name.startswith("rf") and self.a in (None, name):
            self.a = name
            return 6
        assert self.b in (None, name), "too many operands from the register file"
        self.b = name
        return 7

    def bits(self):
        b = _IMMEDIATES.index(self.b) if self.b in _IMMEDIATES else int((self.b or "rf0")[2:])
        return int((self.a or "rf0")[2:]) << 6 | b


def _destination(name):
    return 64 | _MAGIC[name] if name in _MAGIC else int(name[2:])


def _alu(text, files, is_mul):
    (name, suffix), *operands = map(_split, (text or "nop").replace(",", " ").split())
    to, pack = operands[0] if operands else ("-", "")
    sources = [(_UNPACKS.index(unpack), files.mux(source)) for source, unpack in operands[1:]]
    if name in ("fmin", "fmax"):
        sources.sort(reverse=name == "fmax")
    (unpack_a, mux_a), (unpack_b, mux_b) = [*sources, (1, 0), (1, 0)][:2]
    pack = _PACKS.index(pack)
    if name == "fmul" or name in _ADD_OF_FLOATS:
        code = _ADD_OF_FLOATS.get(name, 16) + 16 * pack + 4 * unpack_a + unpack_b
    elif name == "fmov":
        code, mux_b = 14 + pack // 2, pack % 2 * 4 + unpack_a
    elif name in _ROUNDINGS:
        code, mux_b = 240 + 4 * unpack_a + _ROUNDINGS[name][0], _ROUNDINGS[name][1] + pack
    else:
        code, *fixed = (_MUL if is_mul else _ADD)[name]
        mux_b, mux_a = [*fixed, *(mux_b, mux_a)[len(fixed) :]]
    return code, mux_b << 3 | mux_a, _destination(to), suffix


def _conditions(add, mul):
    if add in _CONDITIONS and mul in _CONDITIONS:
        return 64 | _CONDITIONS.index(mul) << 4 | _CONDITIONS.index(add)
    if add in _CONDITIONS:
        return 32 | _CONDITIONS.index(add) << 2 | _FLAG_CHANGES[:4].index(mul)
    if mul in _CONDITIONS and add in _FLAG_CHANGES[:4]:
        return 48 | _CONDITIONS.index(mul) << 2 | _FLAG_CHANGES.index(add)
    if mul in _CONDITIONS:
        return 64 | _CONDITIONS.index(mul) << 4 | _FLAG_CHANGES.index(add)
    return 16 | _FLAG_CHANGES.index(mul) if mul else _FLAG_CHANGES.index(add)


def _alu_instruction(line):
    add, mul, signals = (part.strip() for part in [*line.split(";"), "", ""][:3])
    files = _Files()
    add_code, add_muxes, add_to, add_suffix = _alu(add, files, is_mul=False)
    mul_code, mul_muxes, mul_to, mul_suffix = _alu(mul, files, is_mul=True)
    signal, conditions = 0, _conditions(add_suffix, mul_suffix)
    for name, _, to in (each.partition(".") for each in signals.split()):
        signal |= _SIGNALS[name]
        conditions = _destination(to) if to else conditions
    if files.b in _IMMEDIATES:
        signal = {0: 15, 4: 31}[signal]
    word = mul_code << 58 | signal << 53 | conditions << 46 | mul_to >> 6 << 45 | add_to >> 6 << 44
    word |= mul_to % 64 << 38 | add_to % 64 << 32 | add_code << 24
    return word | mul_muxes << 18 | add_muxes << 12 | files.bits()
