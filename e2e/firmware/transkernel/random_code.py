# SPDX-License-Identifier: Apache-2.0
"""Random A32 whose effect the architecture defines, encoded from its manual."""

from dataclasses import dataclass, field

SP, LR, PC = 13, 14, 15
ALWAYS = 14
DATA_AT, STACK_AT, WINDOW_BYTES = 0x4800_0000, 0x4810_8000, 128
SP_AT_START = STACK_AT + WINDOW_BYTES // 2
EDGES = (0, 1, 31, 32, 33, 0xFF, 0x100, 0x7FFF, 0x8000, 0x7FFF_FFFF, 0x8000_0000, 0xFFFF_FFFF)

_SUB, _ADD = 2, 4
_PKHBT = 0x0680_0010
_MASK = 0xFFFF_FFFF


@dataclass
class RandomCode:
    """One trial's code. An instruction comes with what sets up its operands."""

    random: object
    address: int
    words: list = field(default_factory=list)
    registers: tuple = (*range(13), LR)
    drawn: int = 0
    """Instructions, less those that only set up."""
    sp_may_move: bool = True
    exposes_stack: bool = False
    """SP goes down past memory that has not been written."""

    @property
    def here(self):
        return self.address + 4 * len(self.words)

    def value(self):
        return self.random.choice(EDGES) if self.chance(3) else self.bits(32)

    def bits(self, count):
        return self.random.getrandbits(count)

    def chance(self, one_in):
        return self.random.randrange(one_in) == 0

    def some(self, count):
        return self.random.sample(self.registers, count)

    def result(self):
        return self.random.choice(self.registers)

    def source(self, *also):
        return self.random.choice((SP, *also)) if self.chance(12) else self.result()

    def always(self, word):
        self.words.append(ALWAYS << 28 | word)

    def draw(self, word):
        self.drawn += 1
        self.words.append((self.random.randrange(14) if self.chance(3) else ALWAYS) << 28 | word)

    def set(self, register, value):
        for opcode, half in ((0x0300_0000, value & 0xFFFF), (0x0340_0000, value >> 16 & 0xFFFF)):
            self.always(opcode | half >> 12 << 16 | register << 12 | half & 0xFFF)

    def straight(self):
        kinds = (self.arithmetic,) * 5 + (self.transfer,) * 3 + (self.extra_transfer,) * 2
        kinds += (self.multiply, self.rearrange, self.transfer_many, self.exclusive)
        self.random.choice((*kinds, self.status, self.use_stack))()

    def anything(self):
        self.random.choice((self.straight,) * 12 + (self.skip, self.call, self.switch, self.loop))()

    def arithmetic(self):
        operation, sets_flags, form = self.bits(4), self.bits(1), self.random.randrange(3)
        compares, moves = operation >> 2 == 2, operation in (13, 15)
        also = () if form == 2 else (PC,)
        operand = (
            1 << 25 | self.bits(12),
            (0 if self.chance(2) else self.bits(5)) << 7 | self.bits(2) << 5 | self.source(*also),
            self.source() << 8 | self.bits(2) << 5 | 0x10 | self.source(),
        )[form]
        n, d = 0 if moves else self.source(*also), 0 if compares else self.result()
        self.draw(operation << 21 | (sets_flags or compares) << 20 | n << 16 | d << 12 | operand)

    def multiply(self):
        d, low = self.some(2)
        operands = d << 16 | self.source() << 8 | self.source()
        accumulator = self.source() << 12
        self.draw(operands | self.random.choice((
            self.bits(1) << 20 | 0x90,
            0x0020_0090 | self.bits(1) << 20 | accumulator,
            0x0060_0090 | accumulator,
            0x0080_0090 | self.bits(2) << 21 | low << 12,
            0x0100_0080 | self.bits(2) << 5 | accumulator,
            0x0160_0080 | self.bits(2) << 5,
            0x0710_F010 | self.bits(1) << 21,
        )))  # fmt: skip

    def rearrange(self):
        low, high = sorted((self.bits(5), self.bits(5)))
        m, sign = self.source(), self.bits(1) << 22
        added = self.random.choice((PC, self.source())) << 16
        self.draw(self.result() << 12 | self.random.choice((
            0x0300_0000 | sign | self.bits(4) << 16 | self.bits(12),
            0x06A0_0070 | sign | self.bits(1) << 20 | added | self.bits(2) << 10 | m,
            0x06BF_0F30 | sign | self.bits(1) << 7 | m,
            0x016F_0F10 | m,
            0x07A0_0050 | sign | high - low << 16 | low << 7 | m,
            0x07C0_0010 | high << 16 | low << 7 | self.source(PC),
            0x06A0_0010 | sign | self.bits(5) << 16 | self.bits(6) << 6 | m,
        )))  # fmt: skip

    def without_a_rule(self):
        n, d, m = (self.result() for _ in range(3))
        self.draw(_PKHBT | n << 16 | d << 12 | m)

    def _address(self, n, distance, size, alignment):
        """Points `n` so that the access lands in the window. Returns the bits P, U and W."""
        is_pre, is_up = not self.chance(3), self.bits(1)
        target = DATA_AT + self.random.randrange(0, WINDOW_BYTES - size + 1, alignment)
        self.set(n, target - is_pre * (distance if is_up else -distance))
        return is_pre << 24 | is_up << 23 | (is_pre and self.chance(3)) << 21 | n << 16

    def _register_offset(self, m, kind=0, amount=0):
        self.set(m, value := self.value())
        signed = value - (value >> 31 << 32)
        rotated = value >> amount | value << 32 - amount
        shifted = (value << amount, value >> (amount or 32), signed >> (amount or 32), rotated)
        return shifted[kind] & _MASK

    def transfer(self):
        n, m = self.some(2)
        is_byte, loads = self.bits(1), self.bits(1)
        if self.chance(12):  # from this very code
            back = 8 + self.random.randrange(0, 4 * len(self.words) + 1, 1 if is_byte else 4)
            self.draw(0x051F_0000 | is_byte << 22 | self.result() << 12 | back)
            return
        if self.chance(2):
            distance = offset = self.bits(self.random.choice((3, 8, 12)))
        else:
            kind, amount = self.bits(2), self.bits(self.random.choice((2, 5)))
            amount += kind == 3 and amount == 0  # RRX would need the carry to be known
            distance = self._register_offset(m, kind, amount)
            offset = 1 << 25 | amount << 7 | kind << 5 | m
        mode = self._address(n, distance, 4, 1)
        t = self.result() if loads or is_byte else self.source(PC)
        if t == n and mode & 0x0120_0000 != 0x0100_0000:
            t = m
        self.draw(0x0400_0000 | mode | is_byte << 22 | loads << 20 | t << 12 | offset)

    def extra_transfer(self):
        kind, loads = self.random.randrange(1, 4), self.bits(1)
        is_pair = kind > 1 and not loads
        t = self.random.randrange(0, 12, 2) if is_pair else self.result()
        while is_pair and not {t, t + 1} <= {*self.registers}:
            t = self.random.randrange(0, 12, 2)
        n, m = self.random.sample([r for r in self.registers if r not in (t, t + is_pair)], 2)
        if self.chance(2):
            distance = self.bits(8)
            offset = 1 << 22 | distance >> 4 << 8 | distance & 15
        else:
            distance, offset = self._register_offset(m), m
        mode = self._address(n, distance, 8, 4 if is_pair else 1)
        self.draw(0x90 | mode | loads << 20 | t << 12 | kind << 5 | offset)

    def _list(self, most):
        return {*self.some(self.random.randint(1, most))}

    def transfer_many(self):
        n, listed, loads, writes_back = self.result(), self._list(9), self.bits(1), self.bits(1)
        if not loads and self.chance(8):
            listed.add(SP)
        if n in listed and (loads or n != min(listed) or len(listed) == 1):
            writes_back = 0
        self.set(n, DATA_AT + WINDOW_BYTES // 2)
        mode = self.bits(2) << 23 | writes_back << 21 | loads << 20 | n << 16
        self.draw(0x0800_0000 | mode | sum(1 << r for r in listed))

    def exclusive(self):
        """As a kernel has it, with a retry: the M3 also loses its reservation at an exception."""
        size = self.bits(2)
        pairs = [t for t in range(0, 12, 2) if {t, t + 1} <= {*self.registers}]
        t = self.random.choice(pairs)
        n, d = self.random.sample([r for r in self.registers if r not in (t, t + 1)], 2)
        self.set(n, DATA_AT + 8 * self.bits(4))
        self.always(0x0190_0F9F | size << 21 | n << 16 | t << 12)
        for each in (t, t + 1) if size == 1 else (t,):
            self.always(0x0220_0000 | each << 16 | each << 12 | self.bits(8))
        self.always(0x0180_0F90 | size << 21 | n << 16 | d << 12 | t)
        self.always(0x0330_0000 | d << 16)
        self.words.append(0x1AFF_FFF9)
        self.drawn += 2

    def status(self):
        r, kind = self.result(), self.random.randrange(5)
        if kind == 0:
            self.draw(0x010F_0000 | r << 12)
        elif kind == 1:
            self.draw(0x0128_F000 | r)
        elif kind == 2:
            self.set(r, self.bits(5) << 27 | self.bits(1) << 7 | 0x153)
            self.draw(0x0121_F000 | self.bits(1) << 19 | r)
        elif kind == 3:
            self.draw(self.random.choice((0x0320_F000, 0x0320_F014)))
        else:
            self.drawn += 1
            self.words.append(self.random.choice(
                (0xF108_0080, 0xF10C_0080, 0xF57F_F05B, 0xF57F_F04F, 0xF57F_F06F, 0xF5D0_F000)
            ))  # fmt: skip

    def use_stack(self):
        """Below SP nothing is defined, so a trial moves it once and then leaves the stack alone."""
        if not self.sp_may_move:
            self.arithmetic()
            return
        listed, (r, m) = sum(1 << r for r in self._list(8)), self.some(2)
        kind, loads, step = self.random.randrange(9), self.bits(1), 4 * self.bits(3)
        self.sp_may_move = kind < 3
        self.exposes_stack = kind > 4
        if kind == 1:
            self.set(m, -step << 3)
        if kind in (6, 7, 8):
            self.set(r, step if kind == 6 else SP_AT_START + 4 * self.random.randint(-4, 4))
        stores_sp = not loads and self.chance(3)
        up_or_down = self.random.choice((_ADD, _SUB)) << 21
        self.draw((
            0x058D_0000 | self.bits(1) << 22 | loads << 20 | r << 12 | step,
            0x070D_01C0 | loads << 20 | r << 12 | m,
            0x088D_0000 | self.bits(1) << 24 | loads << 20 | listed | stores_sp << SP,
            (0x08BD_0000 if loads else 0x092D_0000) | listed,
            (0x049D_0004 if loads else 0x052D_0004) | r << 12,
            0x020D_D000 | up_or_down | loads << 20 | step,
            0x000D_D000 | up_or_down | r,
            0x0200_D000 | up_or_down | r << 16 | step,
            0x01A0_D000 | r,
        )[kind])  # fmt: skip

    def _aim(self, at, target):
        self.words[at] |= target - at - 2 & 0xFF_FFFF

    def _inner(self, *kept):
        """A few instructions that leave these registers and SP alone."""
        outer = self.registers, self.sp_may_move
        self.registers = tuple(r for r in self.registers if r not in kept)
        self.sp_may_move = False
        for _ in range(self.random.randint(1, 2)):
            self.straight()
        self.registers, self.sp_may_move = outer

    def skip(self):
        at = len(self.words)
        self.draw(0x0A00_0000)
        self._inner()
        self._aim(at, len(self.words))

    def loop(self):
        counter = self.result()
        self.set(counter, self.random.randint(1, 4))
        start = len(self.words)
        self._inner(counter)
        self.always(0x0250_0001 | counter << 16 | counter << 12)
        self.words.append(0x1A00_0000)
        self._aim(len(self.words) - 1, start)

    def call(self):
        """LR is set afresh at the end, since on the M3 it holds an address in the code cache."""
        over, style = len(self.words), self.random.randrange(4)
        self.always(0x0A00_0000)
        saved = sum(1 << r for r in self._list(4) - {LR})
        function, function_at = len(self.words), self.here
        if style > 1:
            self.always(0x092D_4000 | saved * (style == 2))
        self._inner(LR)
        leave = (0x012F_FF1E, 0x01A0_F00E, 0x08BD_8000 | saved, 0x049D_F004)[style]
        self.draw(leave)
        self.always(leave)
        self._aim(over, len(self.words))
        if self.chance(2):
            self.draw(0x0B00_0000)
            self._aim(len(self.words) - 1, function)
        else:
            self.set(pointer := self.result(), function_at)
            self.draw(0x012F_FF30 | pointer)
        self.set(LR, self.value())

    def switch(self):
        """Jumps over none, one or two instructions, by a computed address."""
        r, way, style = self.result(), self.random.randrange(3), self.random.randrange(4)
        self.set(r, way if style < 2 else self.here + 12 + 4 * way)
        self.draw((0x008F_F100, 0x079F_F100, 0x012F_FF10, 0x01A0_F000)[style] | r)
        if style == 1:
            self.always(0x0A00_0002)
            self.words += [self.here + 12 + 4 * each for each in range(3)]
        for _ in range(3):
            self.arithmetic()
