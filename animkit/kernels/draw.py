"""The compositor: clip, pose or transform, tint and blend a run of pictures onto a target.

Pixels are words of straight RGBA, with red in the low byte. Each picture goes a row at a time through
the same steps: sample it, tint it, enlarge it, blend it. A step that would change nothing is skipped,
and each is a loop with no branch where it can be, so that the compiler vectorises it.
"""

from typing import Any

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.libc.stdlib import calloc, free
from cython.cimports.libc.string import memcpy

Word: Any = cython.typedef(cython.uint)
Int: Any = cython.typedef(cython.int)
Short: Any = cython.typedef(cython.ushort)
Long: Any = cython.typedef(cython.longlong)
Wide: Any = cython.typedef(cython.ulonglong)
Row: Any = cython.typedef(cython.p_uint)
Words: Any = cython.typedef(cython.uint[:, :])
ReadWords: Any = cython.typedef(cython.const[cython.uint][:, :])
Vector: Any = cython.typedef(cython.const[cython.longlong][:])
Table: Any = cython.typedef(cython.const[cython.longlong][:, :])

NORMAL = cython.declare(cython.int, 0)
ADD = cython.declare(cython.int, 1)
MULTIPLY = cython.declare(cython.int, 2)
MULTIPLY_OVER = cython.declare(cython.int, 3)
WHITE = cython.declare(cython.uint, 0xFFFFFFFF)

# The alphas that a row has: only 255, only 0 and 255, or any.
SOLID = cython.declare(cython.int, 0)
HARD = cython.declare(cython.int, 1)
SOFT = cython.declare(cython.int, 2)

Span: Any = cython.struct(start=Int, stop=Int, alphas=Int, core_start=Int, core_stop=Int)
"""The visible part of one row of a picture. A soft row may have an opaque core, which can be copied."""
Image: Any = cython.struct(
    words=Row, stride=Long, width=Long, height=Long, anchor_x=Long, anchor_y=Long, spans=cython.pointer[Span]
)
Target: Any = cython.struct(
    words=Row, stride=Long, left=Long, top=Long, right=Long, bottom=Long, opaque=cython.bint, mode=cython.int
)
Axis: Any = cython.struct(
    start=Wide, across=Wide, down=Wide, size=Long, posed=Long, flipped=cython.bint, footprint=Long
)
"""Where a draw's pixels fall along one axis of its picture, which is `size` long, or `posed` when resized.

The centre of the box's first pixel is at `start`, which gains `across` with each column and `down` with
each row. Those three have 40 bits of fraction, and wrap. A `footprint` is the length of picture that one
pixel covers, with 16 bits of fraction; without one, the nearest pixel is taken.
"""
Draw: Any = cython.struct(
    left=Long, top=Long, width=Long, height=Long, scale=Long, tint=Word, glow=Word, u=Axis, v=Axis
)
"""A box of `width` × `height` samples, each of which becomes a square of `scale` target pixels."""
Pose: Any = cython.struct(flip=Long, width=Long, height=Long, cos=Long, sin=Long, one=Long)
ImagePointer: Any = cython.typedef(cython.pointer[Image])
TargetPointer: Any = cython.typedef(cython.pointer[Target])
DrawPointer: Any = cython.typedef(cython.pointer[Draw])


@cython.final
@cython.cclass
class Source:
    """A picture that is ready to draw. It never changes, so threads may share it."""

    image: Image
    words: ReadWords

    def __init__(self, words: ReadWords, anchor_x: Long, anchor_y: Long) -> None:
        height: Long = words.shape[0]
        width: Long = words.shape[1]
        if (width > 1 and height and words.strides[1] != 4) or words.strides[0] % 4 or width >> 30:
            raise ValueError("a picture's rows must be contiguous")
        self.words, anchor_x, anchor_y = words, _clamp(anchor_x, 50), _clamp(anchor_y, 50)
        first: Row = cython.cast(Row, cython.address(words[0, 0])) if width and height else cython.NULL
        spans = cython.cast(cython.pointer[Span], calloc(height + 1, cython.sizeof(Span)))
        self.image = Image(first, words.strides[0] // 4, width, height, anchor_x, anchor_y, spans)
        if not spans:
            raise MemoryError
        y: Long
        with cython.nogil:
            for y in range(height if width else 0):
                row: Row = first + y * self.image.stride
                spans[y] = _in_blocks(_span(row, width), row, cython.cast(Int, width))

    def __dealloc__(self) -> None:
        free(self.image.spans)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _span(row: Row, width: Long) -> Span:
    start: Long = 0
    stop: Long = width
    while start < stop and row[start] >> 24 == 0:
        start += 1
    while start < stop and row[stop - 1] >> 24 == 0:
        stop -= 1
    common: Word = 255
    partial: Word = 0
    x: Long
    for x in range(start, stop):
        alpha: Word = row[x] >> 24
        common &= alpha
        partial |= (alpha + 1) & 254
    alphas: cython.int = SOFT if partial else SOLID if common == 255 else HARD
    return Span(cython.cast(Int, start), cython.cast(Int, stop), alphas, 0, 0)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _in_blocks(span: Span, row: Row, width: Int) -> Span:
    """Find a soft row's core, and make the parts to blend whole vectors of four pixels, if they fit."""
    if span.alphas == SOLID:
        return span
    span.stop = min(span.stop + ((span.start - span.stop) & 3), width)
    span.start = max(span.start - ((span.start - span.stop) & 3), 0)
    run: Int = span.start
    x: Int
    for x in range(span.start, span.stop - 3, 4):
        if (row[x] & row[x + 1] & row[x + 2] & row[x + 3]) >> 24 != 255:
            run = x + 4
        elif span.alphas == SOFT and x + 4 - run > max(span.core_stop - span.core_start, 12):
            span.core_start, span.core_stop = run, x + 4
    return span


# Blending


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _div255(product: Short) -> Short:
    """`product` / 255, rounded. It stays within 16 bits, so that a vector holds twice as many."""
    biased: Short = product + 128
    return cython.cast(Short, biased + (biased >> 8)) >> 8


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _over(below: Word, above: Word, multiply: cython.bint) -> Word:
    """Porter and Duff's source-over. Where the two overlap, the source may multiply and not cover."""
    alpha: Word = above >> 24
    covered: Word = below >> 24
    if alpha == 0:
        return below
    if covered == 0 or (alpha == 255 and not multiply):
        return above
    # Where the backdrop covers the pixel we see the mix, and in the rest of it the source alone.
    total: Word = covered * 255 + alpha * (255 - covered)
    result: Word = (total + 127) // 255 << 24
    shift: cython.int
    for shift in range(0, 24, 8):
        source: Word = (above >> shift & 255) * alpha
        backdrop: Word = below >> shift & 255
        mixed: Word = backdrop * (_div255(source) + 255 - alpha)
        if not multiply:
            mixed = 255 * _div255(source + backdrop * (255 - alpha))
        result |= (mixed * covered + source * (255 - covered) + total // 2) // total << shift
    return result


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _plus(below: Word, above: Word) -> Word:
    """The sum of the premultiplied colours, and of the alphas."""
    if above >> 24 == 0:
        return below
    if below >> 24 == 0:
        return above
    alpha: Word = min((below >> 24) + (above >> 24), 255)
    result: Word = alpha << 24
    shift: cython.int
    for shift in range(0, 24, 8):
        light: Word = _div255((below >> shift & 255) * (below >> 24))
        light += _div255((above >> shift & 255) * (above >> 24))
        result |= (min(light, 255) * 255 + alpha // 2) // alpha << shift
    return result


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _blend_channels(below: Row, above: Row, count: Long, mode: cython.int) -> cython.void:
    """Blend the colours, as bytes, and leave the backdrop's alpha as it is. `count` is at most 2048."""
    weights = cython.declare(cython.uint[2048])
    i: Long
    for i in range(count):
        weight: Word = above[i] >> 24
        weights[i] = weight | weight << 8 | weight << 16
    alpha = cython.cast(cython.p_uchar, weights)
    source = cython.cast(cython.p_uchar, above)
    target = cython.cast(cython.p_uchar, below)
    if mode == NORMAL:
        for i in range(4 * count):
            gap: cython.uchar = ~alpha[i]
            target[i] = _div255(source[i] * alpha[i] + target[i] * gap)
    elif mode == ADD:
        for i in range(4 * count):
            light: cython.uchar = _div255(source[i] * alpha[i])
            room: cython.uchar = ~target[i]
            target[i] += min(light, room)
    else:
        for i in range(4 * count):
            factor: cython.uchar = _div255(source[i] * alpha[i]) + 255 - alpha[i]
            target[i] = _div255(target[i] * factor)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _blend(target: TargetPointer, below: Row, above: Row, count: Long, alphas: cython.int) -> cython.void:
    i: Long
    if target.mode == NORMAL and alphas == SOLID:
        memcpy(below, above, 4 * count)
    elif target.mode == NORMAL and alphas == HARD:
        for i in range(count):
            shown: Word = 0 - (above[i] >> 31)
            below[i] = above[i] & shown | below[i] & ~shown
    elif target.opaque or target.mode == MULTIPLY:
        for i in range((count + 2047) >> 11):
            _blend_channels(below + (i << 11), above + (i << 11), min(count - (i << 11), 2048), target.mode)
    elif target.mode == ADD:
        for i in range(count):
            below[i] = _plus(below[i], above[i])
    else:
        for i in range(count):
            below[i] = _over(below[i], above[i], target.mode == MULTIPLY_OVER)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _tint(out: Row, row: Row, count: Long, tint: Word, glow: Word) -> cython.void:
    i: Long
    if tint & 0xFFFFFF == 0xFFFFFF and not glow:
        opacity: Short = tint >> 24
        for i in range(count):
            out[i] = row[i] & 0xFFFFFF | cython.cast(Word, _div255((row[i] >> 24) * opacity)) << 24
        return
    for i in range(count):
        word: Word = row[i]
        red: Word = _tinted_channel(word, tint, glow)
        green: Word = _tinted_channel(word >> 8, tint >> 8, glow >> 8)
        blue: Word = _tinted_channel(word >> 16, tint >> 16, glow >> 16)
        alpha: Word = _tinted_channel(word >> 24, tint >> 24, 0)
        out[i] = red | green << 8 | blue << 16 | alpha << 24


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _tinted_channel(value: cython.uchar, tint: cython.uchar, glow: cython.uchar) -> cython.short:
    level: cython.short = _div255(value * tint) + glow
    return level if level < 255 else 255


# Sampling


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _reciprocal(axis: Axis) -> Wide:
    """What `_unposed` multiplies by in place of dividing, or 0 where that would not be exact."""
    if axis.posed >> 19 or axis.size >> 23:
        return 0
    return ((axis.size << 39) + axis.posed - 1) // axis.posed


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _unposed(place: Wide, axis: Axis, reciprocal: Wide) -> Long:
    """The picture's own pixel under the centre of one of the flipped and resized picture's."""
    own: Long = (
        (2 * place + 1) * reciprocal >> 40 if reciprocal else (2 * place + 1) * axis.size // (2 * axis.posed)
    )
    return axis.size - 1 - own if axis.flipped else own


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _sample_nearest(
    out: Row, image: ImagePointer, draw: DrawPointer, u: Wide, v: Wide, count: Long
) -> cython.void:
    across: Axis = draw.u
    down: Axis = draw.v
    words: Row = image.words
    stride: Long = image.stride
    width: Wide = across.posed
    height: Wide = down.posed
    i: Long
    if across.size == across.posed and down.size == down.posed:
        step: Long = -1 if across.flipped else 1
        words += (across.size - 1 if across.flipped else 0) + (
            (down.size - 1) * stride if down.flipped else 0
        )
        stride = -stride if down.flipped else stride
        for i in range(count):
            inside: cython.bint = u >> 40 < width and v >> 40 < height
            out[i] = (
                words[cython.cast(Long, v >> 40) * stride + cython.cast(Long, u >> 40) * step]
                if inside
                else 0
            )
            u += across.across
            v += down.across
        return
    per_column: Wide = _reciprocal(across)
    per_row: Wide = _reciprocal(down)
    for i in range(count):
        out[i] = 0
        if u >> 40 < width and v >> 40 < height:
            out[i] = words[_unposed(v >> 40, down, per_row) * stride + _unposed(u >> 40, across, per_column)]
        u += across.across
        v += down.across


Window: Any = cython.struct(low=Long, high=Long, coverage=Long)
"""The part of an axis that a pixel averages, and how much of the pixel is on the picture, in 256ths."""


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _window_length(axis: Axis) -> Long:
    """In 256ths of a pixel."""
    return max((axis.footprint + 128) >> 8, 256)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _window(place: Wide, axis: Axis) -> Window:
    """A box one pixel long gives bilinear interpolation, and a longer one the average by area."""
    centre: Long = cython.cast(Long, place) >> 24
    start: Long = centre - (axis.footprint >> 1)
    inside: Long = min(start + axis.footprint, axis.size << 16) - max(start, 0)
    if inside <= 0:
        return Window(0, 0, 0)
    length: Long = _window_length(axis)
    low: Long = (centre - (length << 7) + 128) >> 8
    coverage: Long = (
        256 if inside == axis.footprint else (inside * 256 + (axis.footprint >> 1)) // axis.footprint
    )
    return Window(max(low, 0), min(low + length, axis.size << 8), coverage)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _overlap(window: Window, pixel: Long) -> Long:
    return min(window.high, (pixel + 1) << 8) - max(window.low, pixel << 8)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _average_of_nine(image: ImagePointer, x: Wide, y: Wide, width: Word, height: Word) -> Word:
    """What `_average` gives, but sooner, for a window of one to two pixels each way that starts at x, y.

    All of them are in 256ths. The answer is 0 unless the nine pixels that it can touch are alike or opaque.
    """
    row: Row = image.words + cython.cast(Long, y >> 8) * image.stride + (x >> 8)
    differences: Word = 0
    line: cython.int
    for line in range(3):
        three: Row = row + line * image.stride
        differences |= (three[0] ^ row[0]) | (three[1] ^ row[0]) | (three[2] ^ row[0])
    if not differences:
        return row[0]
    left: Word = 256 - (x & 255)
    middle: Word = min(width - left, 256)
    right: Word = width - left - middle
    share: Word = 256 - (y & 255)
    area: Word = width * height
    red_blue: Wide = 0
    green: Word = 0
    common: Word = WHITE
    _: cython.int
    for _ in range(3):
        common &= row[0] & row[1] & row[2]
        red_blue += (
            _red_blue(row[0]) * left + _red_blue(row[1]) * middle + _red_blue(row[2]) * right
        ) * share
        green += (
            ((row[0] & 0xFF00) * left + (row[1] & 0xFF00) * middle + (row[2] & 0xFF00) * right) >> 8
        ) * share
        height -= share
        share = min(height, 256)
        row += image.stride
    if common >> 24 != 255:
        return 0
    red: Word = cython.cast(Word, red_blue) + (area >> 1)
    blue: Word = cython.cast(Word, red_blue >> 32) + (area >> 1)
    return red // area | (green + (area >> 1)) // area << 8 | blue // area << 16 | common >> 24 << 24


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _red_blue(word: Word) -> Wide:
    """Two channels, far enough apart to share a multiplication."""
    return word & 255 | cython.cast(Wide, word & 0xFF0000) << 16


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _average(image: ImagePointer, across: Window, down: Window) -> Word:
    """Each pixel counts by its area in the window and by its alpha, so that no dark fringe forms."""
    red: Wide = 0
    green: Wide = 0
    blue: Wide = 0
    total: Wide = 0
    x: Long
    y: Long
    for y in range(down.low >> 8, (down.high + 255) >> 8):
        height: Long = _overlap(down, y)
        for x in range(across.low >> 8, (across.high + 255) >> 8):
            word: Word = image.words[y * image.stride + x]
            weight: Wide = _overlap(across, x) * height * (word >> 24)
            red += weight * (word & 255)
            green += weight * (word >> 8 & 255)
            blue += weight * (word >> 16 & 255)
            total += weight
    if total == 0:
        return 0
    area: Wide = (across.high - across.low) * (down.high - down.low)
    coverage: Wide = across.coverage * down.coverage
    alpha: Wide = (
        255
        if total == 255 * area and coverage == 65536
        else (total * 256 // area * coverage + (1 << 23)) >> 24
    )
    half: Wide = total >> 1
    return cython.cast(
        Word,
        (red + half) // total | (green + half) // total << 8 | (blue + half) // total << 16 | alpha << 24,
    )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _bilinear(upper: Row, lower: Row, right: Word, down: Word) -> Word:
    """What `_average` gives between four pixels, but sooner."""
    differences: Word = (upper[0] ^ upper[1]) | (upper[0] ^ lower[0]) | (upper[0] ^ lower[1])
    if not differences:  # Most of a drawing is flat colour.
        return upper[0]
    even: cython.bint = differences >> 24 == 0
    red_blue: Wide = 0
    green: Word = 0
    total: Word = 0
    corner: cython.int
    for corner in range(4):
        word: Word = lower[corner & 1] if corner & 2 else upper[corner & 1]
        weight: Word = (right if corner & 1 else 256 - right) * (down if corner & 2 else 256 - down)
        weight *= 1 if even else word >> 24
        red_blue += _red_blue(word) * weight
        green += (word >> 8 & 255) * weight
        total += weight
    red: Word = cython.cast(Word, red_blue) + (total >> 1)
    blue: Word = cython.cast(Word, red_blue >> 32) + (total >> 1)
    green += total >> 1
    if even:
        return red >> 16 | green >> 16 << 8 | blue >> 16 << 16 | upper[0] >> 24 << 24
    if total < 32768:
        return 0
    return red // total | green // total << 8 | blue // total << 16 | (total + 32768) >> 16 << 24


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _sample_smooth(
    out: Row, image: ImagePointer, draw: DrawPointer, u: Wide, v: Wide, count: Long
) -> cython.void:
    across: Axis = draw.u
    down: Axis = draw.v
    width: Long = _window_length(across)
    height: Long = _window_length(down)
    # Away from the picture's edges, a window that touches two or three pixels each way has a short cut.
    taps: Long = 2 if max(width, height) == 256 else 3
    last_x: Wide = max(across.size + 1 - taps, 0) << 8 if max(width, height) <= 512 else 0
    last_y: Wide = max(down.size + 1 - taps, 0) << 8
    i: Long
    for i in range(count):
        x: Wide = (u - (cython.cast(Wide, width - 1) << 31)) >> 32  # Where the window starts, rounded.
        y: Wide = (v - (cython.cast(Wide, height - 1) << 31)) >> 32
        inside: cython.bint = x < last_x and y < last_y
        if inside and taps == 2:
            upper: Row = image.words + cython.cast(Long, y >> 8) * image.stride + (x >> 8)
            out[i] = _bilinear(upper, upper + image.stride, x & 255, y & 255)
        else:
            out[i] = _average_of_nine(image, x, y, width, height) if inside else 0
            if not out[i]:
                columns: Window = _window(u, across)
                rows: Window = _window(v, down)
                out[i] = _average(image, columns, rows) if columns.coverage and rows.coverage else 0
        u += across.across
        v += down.across


# Drawing one picture


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _prefetch(target: TargetPointer, image: ImagePointer, draw: DrawPointer) -> cython.void:
    """Read a pixel from each cache line under a small, soft-edged picture.

    The processor then waits for all of those lines at once. Blending would wait for each row in turn.
    Hard edges take so few instructions that the processor reads ahead by itself.
    """
    left: Long = max(draw.left, target.left) - target.left
    right: Long = min(draw.left + image.width, target.right) - target.left
    if left >= right or max(image.width, image.height) > 128 or image.spans[image.height >> 1].alphas != SOFT:
        return
    _read = cython.declare(cython.volatile[cython.uint])  # Or the compiler would leave the reads out.
    x: Long
    y: Long
    for y in range(max(draw.top, target.top), min(draw.top + image.height, target.bottom)):
        row: Row = target.words + (y - target.top) * target.stride
        _read = row[right - 1]
        for x in range(left, right, 16):
            _read = row[x]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _draw_upright(target: TargetPointer, image: ImagePointer, draw: DrawPointer) -> cython.void:
    """A picture at its own size needs no sampling, and only the visible span of each row is touched."""
    tinted = cython.declare(cython.uint[2048])
    plain: cython.bint = draw.tint == WHITE and not draw.glow
    first: Long = target.left - draw.left
    last: Long = target.right - draw.left
    _prefetch(target, image, draw)
    y: Long
    for y in range(max(target.top - draw.top, 0), min(target.bottom - draw.top, image.height)):
        span: Span = image.spans[y]
        start: Long = max(span.start, first)
        stop: Long = min(span.stop, last)
        while start < stop:
            end: Long = stop if plain else min(stop, start + 2048)
            alphas: Int = span.alphas if draw.tint >> 24 == 255 else SOFT
            if start < span.core_stop and plain:
                alphas = SOFT if start < span.core_start else SOLID
                end = min(end, span.core_start if start < span.core_start else span.core_stop)
            below: Row = target.words + (draw.top + y - target.top) * target.stride + (start - first)
            above: Row = image.words + y * image.stride + start
            if not plain:
                _tint(tinted, above, end - start, draw.tint, draw.glow)
                above = tinted
            _blend(target, below, above, end - start, alphas)
            start = end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _enlarge(out: Row, row: Row, count: Long, scale: Long, skipped: Long) -> cython.void:
    """Repeat each pixel `scale` times, leaving out the first `skipped` copies."""
    left: Long = scale - skipped
    i: Long
    for i in range(count):
        out[i] = row[0]
        left -= 1
        if not left:
            row += 1
            left = scale


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _draw_strip(
    target: TargetPointer, image: ImagePointer, draw: DrawPointer, left: Long, count: Long
) -> cython.void:
    """Up to 2048 columns of a sampled picture. A row that equals the one above it is not sampled again."""
    samples = cython.declare(cython.uint[2048])
    enlarged = cython.declare(cython.uint[2048])
    above: Row = cython.address(samples[0]) if draw.scale == 1 else cython.address(enlarged[0])
    column: Long = (left - draw.left) // draw.scale
    columns: Long = (left + count - 1 - draw.left) // draw.scale + 1 - column
    level: cython.bint = not (draw.u.down or draw.v.across or draw.u.footprint)
    per_row: Wide = _reciprocal(draw.v)
    span: Span = Span(0, 0, SOFT, 0, 0)
    sampled: Long = -1
    y: Long
    for y in range(max(draw.top, target.top), min(draw.top + draw.height * draw.scale, target.bottom)):
        row: Long = y - draw.top if draw.scale == 1 else (y - draw.top) // draw.scale
        u: Wide = draw.u.start + draw.u.across * column + draw.u.down * row
        v: Wide = draw.v.start + draw.v.across * column + draw.v.down * row
        wanted: Long = _unposed(v >> 40, draw.v, per_row) if level else row
        if level and cython.cast(Long, v >> 40) >= draw.v.posed:
            continue
        if wanted != sampled:
            sampled = wanted
            if draw.u.footprint:
                _sample_smooth(samples, image, draw, u, v, columns)
            else:
                _sample_nearest(samples, image, draw, u, v, columns)
            if draw.tint != WHITE or draw.glow:
                _tint(samples, samples, columns, draw.tint, draw.glow)
            if draw.scale > 1:
                _enlarge(enlarged, samples, count, draw.scale, (left - draw.left) % draw.scale)
            span = _span(above, count)
        below: Row = target.words + (y - target.top) * target.stride + (left - target.left)
        _blend(target, below + span.start, above + span.start, span.stop - span.start, span.alphas)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _draw_sampled(target: TargetPointer, image: ImagePointer, draw: DrawPointer) -> cython.void:
    left: Long = max(draw.left, target.left)
    right: Long = min(draw.left + draw.width * draw.scale, target.right)
    while left < right and image.words and draw.u.posed and draw.v.posed:
        _draw_strip(target, image, draw, left, min(right - left, 2048))
        left += 2048


# Poses


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _floor_div(value: Long, divisor: Long) -> Long:
    return value // divisor - (value % divisor < 0)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _clamp(value: Long, bits: cython.int) -> Long:
    """Keep a number small enough for the products that it goes into."""
    most: Long = cython.cast(Long, 1) << bits
    return max(-most, min(value, most))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _fraction(value: Long, divisor: Long) -> Wide:
    """`value` / `divisor` with 40 bits of fraction. Rounded up, sums of these have the exact whole part."""
    whole: Long = _floor_div(value, divisor)
    rest: Long = (value - whole * divisor) << 20
    low: Long = ((rest % divisor << 20) + divisor - 1) // divisor
    return (cython.cast(Wide, whole) << 40) + cython.cast(Wide, (rest // divisor << 20) + low)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _pivot(size: Long, anchor: Long, posed: Long, flipped: cython.bint) -> Long:
    """The point that a flipped and resized picture turns about, in half pixels. Half of it is the anchor."""
    if size <= 0:
        return 0
    anchor = _clamp(anchor, 31)
    # An anchor at an edge or the middle means a place in the box. Any other marks a pixel, and stays on it.
    if anchor == size // 2:
        return posed if anchor else 0
    if flipped and anchor % size:
        anchor = size - 1 - anchor
    return 2 * _clamp(_floor_div(2 * anchor * posed + size, 2 * size), 32)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _place(draw: DrawPointer, image: ImagePointer, pose: Pose) -> cython.void:
    """Fill in the box of a posed picture, from its anchor, and the way from that box to the picture."""
    pivot_x: Long = _pivot(image.width, image.anchor_x, pose.width, pose.flip & 1)
    pivot_y: Long = _pivot(image.height, image.anchor_y, pose.height, pose.flip & 2)
    unit: Wide = cython.cast(Wide, 1) << 40
    draw.u = Axis(0, unit, 0, image.width, pose.width, pose.flip & 1, 0)
    draw.v = Axis(0, 0, unit, image.height, pose.height, pose.flip & 2, 0)
    draw.left, draw.top, draw.width, draw.height = -(pivot_x >> 1), -(pivot_y >> 1), pose.width, pose.height
    if pose.cos == pose.one:
        return
    two: Long = 2 * pose.one
    x: Long = pose.width - pivot_x  # The middle of the picture, from the pivot, in half pixels.
    y: Long = pose.height - pivot_y
    middle_x: Long = x * pose.cos - y * pose.sin + (pivot_x & 1) * pose.one
    middle_y: Long = x * pose.sin + y * pose.cos + (pivot_y & 1) * pose.one
    cos: Long = max(pose.cos, -pose.cos)
    sin: Long = max(pose.sin, -pose.sin)
    reach_x: Long = pose.width * cos + pose.height * sin
    reach_y: Long = pose.height * cos + pose.width * sin
    draw.left = _floor_div(middle_x - reach_x, two)
    draw.top = _floor_div(middle_y - reach_y, two)
    draw.width = -_floor_div(-middle_x - reach_x, two) - draw.left
    draw.height = -_floor_div(-middle_y - reach_y, two) - draw.top
    x = 2 * draw.left + 1 - (pivot_x & 1)  # The centre of the box's first pixel, likewise.
    y = 2 * draw.top + 1 - (pivot_y & 1)
    draw.u.start = _fraction(x * pose.cos + y * pose.sin + pivot_x * pose.one, two)
    draw.v.start = _fraction(y * pose.cos - x * pose.sin + pivot_y * pose.one, two)
    draw.u.across = draw.v.down = _fraction(pose.cos, pose.one)
    draw.u.down = _fraction(pose.sin, pose.one)
    draw.v.across = _fraction(-pose.sin, pose.one)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _pose(poses: Table, i: Long, sines: Vector) -> Pose:
    angle: Long = (poses[1, i] % 360 + 360) % 360
    width: Long = max(0, _clamp(poses[2, i], 23))
    height: Long = max(0, _clamp(poses[3, i], 23))
    cos: Long = _clamp(sines[(angle + 90) % 360], 25)
    return Pose(poses[0, i] & 3, width, height, cos, _clamp(sines[angle], 25), max(1, _clamp(sines[90], 25)))


def boxes(sizes: Table, anchors: Table, poses: Table, sines: Vector, out: cython.longlong[:, :]) -> None:
    """Write the left, top, width and height of posed pictures, from their anchors, to the rows of `out`."""
    count: Long = out.shape[1]
    rows = sizes.shape[0], anchors.shape[0], poses.shape[0], out.shape[0]
    if rows != (2, 2, 4, 4) or not sizes.shape[1] == anchors.shape[1] == poses.shape[1] == count:
        raise ValueError("the arrays' shapes do not agree")
    if sines.shape[0] < 360:
        raise ValueError("there must be a sine for every degree")
    image = cython.declare(Image)
    draw = cython.declare(Draw)
    i: Long
    for i in range(count):
        image.width, image.height = _clamp(sizes[0, i], 30), _clamp(sizes[1, i], 30)
        image.anchor_x, image.anchor_y = anchors[0, i], anchors[1, i]
        _place(cython.address(draw), cython.address(image), _pose(poses, i, sines))
        out[0, i], out[1, i], out[2, i], out[3, i] = draw.left, draw.top, draw.width, draw.height


# Drawing a run of pictures


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_upright(image: ImagePointer, pose: Pose, scale: Long) -> cython.bint:
    same_size: cython.bint = pose.width == image.width and pose.height == image.height and scale == 1
    return same_size and pose.cos == pose.one and not pose.flip


@cython.cfunc
def _hold(held: dict[int, Any], key: Long, source: Source) -> ImagePointer:
    """A source's image, which is good for as long as `held` is."""
    if source is None:
        raise TypeError("a picture must be a Source")
    held[key] = source
    return cython.address(source.image)


@cython.final
@cython.cclass
class Run:
    """Draws on one target, in order. The vectors and the tables' rows have an entry for each draw.

    `sources[picture[i]]` is a `Source`, for pictures from 0 up to `pictures`. The target's first pixel is at
    `left`, `top`; `opaque` promises that it has no transparent ones. Say where they go with `at` or `mapped`.
    `checkpoint` is called every so often, and may raise to stop the run.
    """

    target: Target
    words: Words
    sources: Any
    stamps: Any
    checkpoint: Any
    pictures: Long
    picture: Vector
    tint: Vector
    glow: Vector
    x: Vector
    y: Vector
    poses: Table
    sines: Vector
    maps: Table
    scale: Long

    def __init__(
        self,
        words: Words,
        left: Long,
        top: Long,
        opaque: cython.bint,
        mode: cython.int,
        sources: Any,
        pictures: Long,
        picture: Vector,
        tint: Any,
        glow: Any,
        checkpoint: Any = None,
    ) -> None:
        height: Long = words.shape[0]
        width: Long = words.shape[1]
        if (width > 1 and height and words.strides[1] != 4) or words.strides[0] % 4:
            raise ValueError("the target's rows must be contiguous")
        first: Row = cython.address(words[0, 0]) if width and height else cython.NULL
        left, top = _clamp(left, 40), _clamp(top, 40)
        self.target = Target(
            first, words.strides[0] // 4, left, top, left + width, top + height, opaque, mode
        )
        self.words, self.sources, self.pictures, self.picture = words, sources, pictures, picture
        self.tint, self.glow, self.poses, self.maps = tint, glow, None, None
        self.checkpoint = checkpoint
        self._check(tint, glow)

    def _check(self, *arrays: Any) -> None:
        for array in arrays:
            if array is not None and array.shape[array.ndim - 1] != self.picture.shape[0]:
                raise ValueError("the arrays' lengths do not agree")

    def at(
        self, x: Any, y: Any, scale: cython.int, poses: Any = None, sines: Any = None, stamps: Any = None
    ) -> None:
        """Draw with the anchors at `x`, `y`, and each pixel as a square of `scale`.

        The rows of `poses`, if given, are flip bits, degrees, width and height. `sines` is by degree.
        `stamps[sources, picture, *pose, tint, glow, scale]` may give a `Source` with all of those applied.
        """
        self._check(x, y, poses)
        if x is None or y is None or (poses is not None and len(poses) != 4):
            raise ValueError("a draw needs x and y, and a pose has four fields")
        if poses is not None and len(sines) < 360:
            raise ValueError("there must be a sine for every degree")
        if not 0 < scale <= 1 << 16:
            raise ValueError("the scale must be from 1 to 65,536")
        self.x, self.y, self.poses, self.sines, self.scale = x, y, poses, sines, scale
        self.stamps = stamps
        self._draw_all()

    def mapped(self, maps: Any) -> None:
        """Draw boxes that are sampled from the pictures.

        The rows of `maps` are a box's left, top, width and height, and then the `start`, `across`, `down`
        and `footprint` of each `Axis`.
        """
        self._check(maps)
        if len(maps) != 12:
            raise ValueError("a map has twelve fields")
        self.maps, self.scale, self.stamps = maps, 1, None
        self._draw_all()

    @cython.cfunc
    def _draw_all(self) -> object:
        """In batches of some 30 million pixels, so that Ctrl-C is noticed and few decoded frames are held."""
        count: Long = self.picture.shape[0]
        slots: Long = max(self.pictures, 0) + count + 1
        stamps = cython.cast(cython.pointer[ImagePointer], calloc(slots, cython.sizeof(Row)))  # By draw.
        if not stamps:
            raise MemoryError
        images: cython.pointer[ImagePointer] = stamps + count  # By picture.
        start: Long = 0
        i: Long
        try:
            while start < count and self.target.words:
                held: dict[int, Source] = {}
                stop: Long = self._fetch(images, stamps, held, start)
                with cython.nogil:
                    for i in range(start, stop):
                        self._draw(images[self.picture[i]], stamps[i], i)
                for i in held:
                    if i >= 0:
                        images[i] = cython.NULL
                start = stop
                PyErr_CheckSignals()
                if self.checkpoint is not None:
                    self.checkpoint()
        finally:
            free(stamps)
        return None

    @cython.cfunc
    def _fetch(
        self,
        images: cython.pointer[ImagePointer],
        stamps: cython.pointer[ImagePointer],
        held: dict[int, Any],
        i: Long,
    ) -> Long:
        """Look up what a batch from draw `i` on needs, and return where it ends.

        `held` keeps the sources alive: pictures by their numbers, and stamps by negative ones.
        """
        screen: Long = (self.target.right - self.target.left) * (self.target.bottom - self.target.top)
        work: Long = 0
        while i < self.picture.shape[0] and work < 1 << 25:
            index: Long = self.picture[i]
            if not 0 <= index < self.pictures:
                raise IndexError("a draw names a picture that is not there")
            if not images[index]:
                images[index] = _hold(held, index, self.sources[index])
                work += images[index].width * images[index].height
            area: Long = self._area(images[index], i)
            # Below this range a look-up costs more than it saves, and above it a stamp is too large to keep.
            if self.stamps is not None and 256 <= area <= 1 << 21:
                stamp = self._stamp(images[index], i)
                stamps[i] = cython.NULL if stamp is None else _hold(held, ~i, stamp)
                work += area
            work += 16 + (area if self.maps is not None else min(area, screen))
            i += 1
        return i

    @cython.cfunc
    @cython.exceptval(check=False)
    def _area(self, image: ImagePointer, i: Long) -> Long:
        """Roughly how many pixels a draw reads or writes."""
        width: Long = min(image.width, 1 << 20)
        height: Long = min(image.height, 1 << 20)
        if self.maps is not None:
            return max(width * height, _clamp(self.maps[2, i], 20) * _clamp(self.maps[3, i], 20))
        if self.poses is not None:
            pose: Pose = _pose(self.poses, i, self.sines)
            width, height = pose.width, pose.height
            if pose.cos != pose.one:
                width = height = (width + height) * 3 // 4
        return min(width * self.scale, 1 << 25) * min(height * self.scale, 1 << 25)

    @cython.cfunc
    def _stamp(self, image: ImagePointer, i: Long) -> Any:
        draw: Draw = self._colored(i)
        pose: Pose = self._pose_of(image, i)
        if _is_upright(image, pose, self.scale) and draw.tint == WHITE and not draw.glow:
            return None
        angle: Long = 0 if self.poses is None else self.poses[1, i]
        return self.stamps[
            self.sources,
            self.picture[i],
            pose.flip,
            angle,
            pose.width,
            pose.height,
            draw.tint,
            draw.glow,
            self.scale,
        ]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _colored(self, i: Long) -> Draw:
        """A draw with only its tint, glow and scale filled in."""
        draw = cython.declare(Draw)
        draw.scale = self.scale
        draw.tint = WHITE if self.tint is None else cython.cast(Word, self.tint[i])
        draw.glow = 0 if self.glow is None else cython.cast(Word, self.glow[i] & 0xFFFFFF)
        return draw

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _pose_of(self, image: ImagePointer, i: Long) -> Pose:
        if self.poses is None:
            return Pose(0, image.width, image.height, 1, 0, 1)
        return _pose(self.poses, i, self.sines)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _draw(self, image: ImagePointer, stamp: ImagePointer, i: Long) -> cython.void:
        draw: Draw = self._colored(i)
        if self.maps is not None:
            draw.left, draw.top = _clamp(self.maps[0, i], 40), _clamp(self.maps[1, i], 40)
            draw.width, draw.height = _clamp(self.maps[2, i], 40), _clamp(self.maps[3, i], 40)
            draw.u, draw.v = self._axis(4, i, image.width), self._axis(8, i, image.height)
            draw.v.footprint = max(draw.v.footprint, 1)
            _draw_sampled(cython.address(self.target), image, cython.address(draw))
            return
        x: Long = _clamp(self.x[i], 50)
        y: Long = _clamp(self.y[i], 50)
        pose: Pose = self._pose_of(image, i)
        if stamp:
            image, draw.tint, draw.glow = stamp, WHITE, 0
        if stamp or _is_upright(image, pose, self.scale):
            draw.left, draw.top = x - image.anchor_x, y - image.anchor_y
            _draw_upright(cython.address(self.target), image, cython.address(draw))
        else:
            _place(cython.address(draw), image, pose)
            draw.left, draw.top = x + draw.left * self.scale, y + draw.top * self.scale
            _draw_sampled(cython.address(self.target), image, cython.address(draw))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _axis(self, row: cython.int, i: Long, size: Long) -> Axis:
        footprint: Long = max(0, _clamp(self.maps[row + 3, i], 40))
        return Axis(
            self.maps[row, i], self.maps[row + 1, i], self.maps[row + 2, i], size, size, False, footprint
        )


def tint_words(words: cython.uint[::1], tint: Word, glow: Word) -> None:
    """Multiply by the RGBA word `tint` and add the RGB word `glow`, in place."""
    if words.shape[0]:
        _tint(cython.address(words[0]), cython.address(words[0]), words.shape[0], tint, glow & 0xFFFFFF)
