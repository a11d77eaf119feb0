"""RGBA words to the planes of BT.709 limited-range yuv420p, enlarged on the way."""

from typing import Any

import cython
from cython.cimports.libc.stdlib import free, malloc
from cython.cimports.libc.string import memcpy

Picture: Any = cython.typedef(cython.const[cython.uint][:, ::1])
Plane: Any = cython.typedef(cython.uchar[:, ::1])
Row: Any = cython.typedef(cython.p_uint)
Size: Any = cython.typedef(cython.Py_ssize_t)
Short: Any = cython.typedef(cython.ushort)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _share(level: Short, weight: Short) -> Short:
    """`level × weight / 65536`. Processors do this for eight numbers at once."""
    return cython.cast(Short, cython.cast(cython.uint, level) * weight >> 16)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _luma(row: Row, width: Size, out: cython.p_uchar) -> cython.void:
    """The weights are 0.2126, 0.7152 and 0.0722, times 219/255. The sum is in 256ths."""
    x: Size
    for x in range(width):
        low: Short = cython.cast(Short, row[x])
        blue: Short = cython.cast(Short, row[x] >> 16) << 8
        total: Short = _share(low << 8, 11966) + _share(low & 0xFF00, 40254) + _share(blue, 4064)
        out[x] = cython.cast(Short, total + 16 * 256 + 129) >> 8


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _luma_of_two(top: Row, bottom: Row, width: Size, out: cython.p_uchar) -> cython.void:
    """It is a loop because gcc would vectorise only one of two calls."""
    line: Size
    for line in range(2):
        if line and bottom == top:
            memcpy(out + width, out, width)
        else:
            _luma(bottom if line else top, width, out + line * width)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _chroma(top: Row, bottom: Row, width: Size, u: cython.p_uchar, v: cython.p_uchar) -> cython.void:
    """One sample for the mean of each 2×2 block. The weights are BT.709's, times 224/255."""
    a: cython.uint
    b: cython.uint
    c: cython.uint
    d: cython.uint
    x: Size
    for x in range(width):
        a, b, c, d = top[2 * x], top[2 * x + 1], bottom[2 * x], bottom[2 * x + 1]
        red_blue: cython.uint = (a & 0xFF00FF) + (b & 0xFF00FF) + (c & 0xFF00FF) + (d & 0xFF00FF)
        greens: cython.uint = (a & 0xFF00) + (b & 0xFF00) + (c & 0xFF00) + (d & 0xFF00)
        red: Short = cython.cast(Short, red_blue << 6)
        green: Short = cython.cast(Short, greens >> 2)
        blue: Short = cython.cast(Short, red_blue >> 10)
        zero: Short = 128 * 256 + 128
        u[x] = cython.cast(Short, zero + _share(blue, 28784) - _share(red, 6596) - _share(green, 22188)) >> 8
        v[x] = cython.cast(Short, zero + _share(red, 28784) - _share(green, 26145) - _share(blue, 2639)) >> 8


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _spread(word: cython.uint, out: Row) -> cython.void:
    """Four copies are one instruction. At a scale under 4, the next pixel overwrites the spare ones."""
    out[0] = out[1] = out[2] = out[3] = word


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _enlarge(source: Row, width: Size, scale: Size, out: Row) -> Row:
    """Repeat each pixel, and the last one once more, in case the row needs padding to an even width.

    `out` has room for three more pixels than that.
    """
    x: Size
    n: Size
    if scale == 1:
        memcpy(out, source, 4 * width)
    else:
        for n in range(0, scale, 4):
            for x in range(width):
                _spread(source[x], out + x * scale + max(min(n, scale - 4), 0))
    out[width * scale] = source[width - 1]
    return out


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _split_alpha(top: Row, bottom: Row, width: Size, out: cython.p_uchar) -> cython.void:
    """Write two rows of alpha. A hole takes a colour from its 2×2 block, or it would darken the edge."""
    x: Size
    for x in range(width):
        pair: Size = x & ~1
        out[x], out[width + x] = top[x] >> 24, bottom[x] >> 24
        color: cython.uint = max(top[pair], top[pair + 1], bottom[pair], bottom[pair + 1]) & 0xFFFFFF
        top[x] = top[x] or color
        bottom[x] = bottom[x] or color


def convert(picture: Picture, scale: Size, y: Plane, u: Plane, v: Plane, alpha: Plane) -> None:
    """Fill the planes. `y` has the enlarged size, rounded up to even. `alpha` has that size or is empty."""
    rows: Size = picture.shape[0]
    columns: Size = picture.shape[1]
    if rows == 0 or columns == 0 or not 1 <= scale <= 1 << 16:
        raise ValueError("the picture is empty, or the scale is out of range")
    height: Size = (rows * scale + 1) & ~1
    width: Size = (columns * scale + 1) & ~1
    has_alpha: cython.bint = alpha.shape[0] != 0
    sizes = [(y.shape[0], y.shape[1]), (2 * u.shape[0], 2 * u.shape[1]), (2 * v.shape[0], 2 * v.shape[1])]
    if set(sizes + [(alpha.shape[0], alpha.shape[1])] * has_alpha) != {(height, width)}:
        raise ValueError("a plane has the wrong size")
    scratch: Row = cython.cast(Row, malloc(8 * (width + 4)))
    if not scratch:
        raise MemoryError
    needs_copy: cython.bint = width != columns or has_alpha
    row: Size
    with cython.nogil:
        for row in range(0, height, 2):
            if row >= 2 and (row - 2) // scale == (row + 1) // scale:  # The same two rows as just before.
                memcpy(cython.address(y[row, 0]), cython.address(y[row - 2, 0]), 2 * width)
                memcpy(cython.address(u[row // 2, 0]), cython.address(u[row // 2 - 1, 0]), width // 2)
                memcpy(cython.address(v[row // 2, 0]), cython.address(v[row // 2 - 1, 0]), width // 2)
                if has_alpha:
                    memcpy(cython.address(alpha[row, 0]), cython.address(alpha[row - 2, 0]), 2 * width)
                continue
            upper: Size = row // scale
            lower: Size = min((row + 1) // scale, rows - 1)
            top: Row = cython.cast(Row, cython.address(picture[upper, 0]))
            bottom: Row = cython.cast(Row, cython.address(picture[lower, 0]))
            if needs_copy:
                top = _enlarge(top, columns, scale, scratch)
                bottom = top if lower == upper else _enlarge(bottom, columns, scale, scratch + width + 4)
            if has_alpha:
                _split_alpha(top, bottom, width, cython.address(alpha[row, 0]))
            _luma_of_two(top, bottom, width, cython.address(y[row, 0]))
            _chroma(top, bottom, width // 2, cython.address(u[row // 2, 0]), cython.address(v[row // 2, 0]))
    free(scratch)
