import io
import json
import random
import struct
import zlib
from itertools import permutations

import numpy as np
import pytest
from pictures import picture, read, save, spell
from PIL import Image

from animkit import AnimkitError, load_art


def pixels(path):
    return load_art(path).cells[0].pixels


def png(width, height, depth, color_type, rows, transparent=None):
    chunks = [(b"IHDR", struct.pack(">IIBB3x", width, height, depth, color_type))]
    chunks += [(b"tRNS", struct.pack(f">{len(transparent)}H", *transparent))] if transparent else []
    chunks += [(b"IDAT", zlib.compress(b"".join(b"\0" + row for row in rows))), (b"IEND", b"")]
    body = (
        len(data).to_bytes(4) + kind + data + zlib.crc32(kind + data).to_bytes(4) for kind, data in chunks
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(body)


def bmp(width, bits, row, palette=b"", masks=b"", compression=0):
    header = struct.pack(
        "<IiiHHII8xII",
        40 + len(masks),
        width,
        1,
        1,
        bits,
        3 if masks else compression,
        len(row),
        len(palette) // 4,
        0,
    )
    head = header + masks + palette
    return struct.pack("<2sI4xI", b"BM", 14 + len(head) + len(row), 14 + len(head)) + head + row


def masks_of(order):
    return struct.pack("<4I", *(255 << 8 * order.index(name) for name in "rgba"))


CLEAR, BLACK, WHITE = [0, 0, 0, 0], [0, 0, 0, 255], [255, 255, 255, 255]
ARGB = struct.pack("<4I", 0xFF0000, 0xFF00, 0xFF, 0xFF000000)
TRAPS = {
    "16-bit grey": (png(2, 1, 16, 0, [b"\x80\x80\0\0"]), [[128, 128, 128, 255], BLACK]),
    "16-bit grey, keyed": (png(2, 1, 16, 0, [b"\x01\x02\x01\x03"], [0x102]), [CLEAR, [1, 1, 1, 255]]),
    "4-bit grey, keyed": (png(2, 1, 4, 0, [b"\x1f"], [15]), [[17, 17, 17, 255], CLEAR]),
    "2-bit grey, keyed": (png(2, 1, 2, 0, [b"\x70"], [1]), [CLEAR, WHITE]),
    "1-bit grey, keyed": (png(2, 1, 1, 0, [b"\x80"], [1]), [CLEAR, BLACK]),
    "16-bit RGB, keyed": (png(2, 1, 16, 2, [b"\xff" * 11 + b"\xfe"], [0xFFFF] * 3), [CLEAR, WHITE]),
    "colour under alpha 0": (png(2, 1, 8, 6, [bytes([9, 9, 9, 0, 1, 2, 3, 4])]), [CLEAR, [1, 2, 3, 4]]),
    "BMP with alpha left at 0": (bmp(2, 32, b"\3\2\1\0\0\0\0\0", masks=ARGB), [[1, 2, 3, 255], BLACK]),
    "BMP with alpha": (bmp(2, 32, b"\3\2\1\4\5\5\5\0", masks=ARGB), [[1, 2, 3, 4], CLEAR]),
    **{
        f"BMP in the order {order}": (
            bmp(1, 32, bytes("rgba".index(name) + 1 for name in order), masks=masks_of(order)),
            [[1, 2, 3, 4]],
        )
        for order in map("".join, permutations("rgba"))
    },
    "BMP with 4 bits a channel": (
        bmp(1, 16, b"\x21\x43\0\0", masks=struct.pack("<4I", 0xF, 0xF0, 0xF00, 0xF000)),
        [[17, 34, 51, 68]],
    ),
    "4-bit RLE BMP with an odd literal run": (
        bmp(3, 4, b"\0\3\x10\x10\0\1", b"\0\0\0\0\3\2\1\0", compression=2),
        [[1, 2, 3, 255], BLACK, [1, 2, 3, 255]],
    ),
    "8-bit BMP of black and white": (bmp(2, 8, b"\1\0\0\0", b"\0\0\0\0\xff\xff\xff\0"), [WHITE, BLACK]),
}


@pytest.mark.parametrize("trap", TRAPS)
def test_awkward_formats_give_the_right_pixels(tmp_path, trap):
    data, expected = TRAPS[trap]
    (tmp_path / "art").write_bytes(data)
    assert pixels(tmp_path / "art").tolist() == [expected]


@pytest.mark.parametrize("width", [1, 2, 3, 4, 7])
def test_a_24_bit_bmp_is_read_from_the_bottom_or_from_the_top(tmp_path, width):
    colors = np.random.default_rng(width).integers(0, 256, (3, width, 3), np.uint8)
    expected = np.dstack([colors, np.full((3, width), 255)])
    Image.fromarray(colors).save(path := tmp_path / "a.bmp")
    assert np.array_equal(pixels(path), expected)
    data = path.read_bytes()
    path.write_bytes(data[:22] + struct.pack("<i", -3) + data[26:])
    assert np.array_equal(pixels(path), expected[::-1])


def test_a_photo_is_turned_as_its_camera_says(tmp_path):
    exif = Image.Exif()
    exif[0x112] = 6
    Image.new("RGB", (16, 8)).save(tmp_path / "a.jpg", exif=exif)
    assert pixels(tmp_path / "a.jpg").shape == (16, 8, 4)


def test_the_content_decides_the_format_not_the_suffix(tmp_path):
    assert spell(pixels(save(tmp_path / "a.png", "r. gb").rename(tmp_path / "a.BMP"))) == "r. gb"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"<html>", "not an image"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (png(4, 400, 8, 0, [b"abcd"] * 400)[:-30], "damaged"),
        (bmp(8, 8, b"\4\0\4\0\0\1", bytes(4), compression=1)[:-4], "cut short"),
        (png(20_000, 20_000, 8, 0, []), "over the limit"),
        (png(90_000, 90_000, 8, 0, []), "over the limit"),
        (png(4, 1, 8, 3, [b"abcd"]), "no palette"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_by_name(tmp_path, data, message):
    (tmp_path / "hero.png").write_bytes(data)
    with pytest.raises(AnimkitError, match=f"hero.png: .*{message}"):
        load_art(tmp_path / "hero.png")


@pytest.mark.parametrize("kind", ["PNG", "BMP", "GIF", "PCX", "TGA", "JPEG", "WEBP"])
def test_a_file_cut_short_never_gives_other_pixels(tmp_path, kind):
    Image.fromarray(picture("rgbw kymc " * 8)).convert("RGB").save(file := io.BytesIO(), kind)
    path = tmp_path / "art"
    path.write_bytes(data := file.getvalue())
    whole, refused = pixels(path), 0
    for length in random.Random(1).sample(range(len(data)), 25):
        path.write_bytes(data[:length])
        try:
            assert np.array_equal(pixels(path), whole)
        except AnimkitError:
            refused += 1
    assert refused > 10


def test_the_hosts_limit_for_pillow_does_not_lower_ours(tmp_path, monkeypatch):
    path = save(tmp_path / "a.png", "rg by")
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 1)
    assert spell(pixels(path)) == "rg by"


def test_the_png_and_bmp_suites(samples):
    truth = json.loads((samples / "truth.json").read_text())
    names = [name for name in truth if name.startswith(("png/", "bmp/"))]
    assert len(names) > 50
    for name in names:
        facts = truth[name]
        try:
            actual = pixels(samples / name).astype(int)
        except AnimkitError:
            assert facts.get("class") == "questionable", name
            continue
        expected = read(samples / facts["reference"])
        expected = expected * (expected[..., 3:] > 0)
        if "skipped RLE pixels" in facts.get("note", ""):
            actual *= expected[..., 3:] > 0
        deep = name.endswith("111110.bmp")  # Its reference was not rounded from its 10 and 11 bits.
        assert np.abs(actual - expected).max() <= facts.get("tolerance", 1 if deep else 0), name
