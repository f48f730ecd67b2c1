"""The ffmpeg plugin's pixels, exactly, and its handling of damage."""

import socket
import struct
import zlib

from support import CLIP, Image, ProgramTest, ffmpeg, needs_ffmpeg, noise, y4m

WIDTH, HEIGHT = 70, 66


def opencv_gray(red: int, green: int, blue: int, white: int = 255) -> int:
    weighted = 255 * (9798 * red + 19235 * green + 3735 * blue)
    return (weighted + (white << 14)) // (white << 15)


def png(depth: int, colour_type: int, rows: bytes, *chunks: bytes) -> bytes:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    stride = len(rows) // HEIGHT
    filtered = b"".join(b"\0" + rows[y * stride : (y + 1) * stride] for y in range(HEIGHT))
    bodies = [
        b"IHDR" + struct.pack(">IIBB3x", WIDTH, HEIGHT, depth, colour_type),
        *chunks,
        b"IDAT" + zlib.compress(filtered),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, bodies))


def tiff(order: str, tags: dict[int, int]) -> bytes:
    """The header and the directory, with 16-bit values. `order` is < or >."""
    entries = [struct.pack(f"{order}HHIH2x", tag, 3, 1, tags[tag]) for tag in sorted(tags)]
    start = (b"II" if order == "<" else b"MM") + struct.pack(f"{order}HIH", 42, 8, len(tags))
    return start + b"".join(entries) + bytes(4)


def oriented_files(jpeg: bytes, pixels: bytes, orientation: int) -> dict[str, bytes]:
    exif = tiff(">", {274: orientation})
    segment = b"\xff\xe1" + struct.pack(">H", len(exif) + 8) + b"Exif\0\0" + exif
    # The size, 8 bits of gray, and one strip at byte 200.
    layout = {256: WIDTH, 257: HEIGHT, 258: 8, 262: 1, 273: 200, 278: HEIGHT, 279: len(pixels)}
    return {
        "in.jpg": jpeg[:2] + segment + jpeg[2:],
        "in.png": png(8, 0, pixels, b"eXIf" + exif),
        "in.tif": tiff("<", layout | {274: orientation}).ljust(200) + pixels,
    }


@needs_ffmpeg
class DecodingTest(ProgramTest):
    def photo(self) -> bytes:
        return ffmpeg(
            "-i", CLIP, "-frames:v", "1", "-vf", f"crop={WIDTH}:{HEIGHT}", "-f", "mjpeg", "-"
        )

    def test_rgb_converts_as_opencv_does_and_alpha_is_ignored(self) -> None:
        for depth, colour_type, channels in ((8, 2, 3), (8, 6, 4), (16, 2, 3)):
            count = WIDTH * HEIGHT * channels
            rows = noise(count * depth // 8)
            samples = struct.unpack(f">{count}{'B' if depth == 8 else 'H'}", rows)
            expected = bytes(
                opencv_gray(samples[i], samples[i + 1], samples[i + 2], (1 << depth) - 1)
                for i in range(0, count, channels)
            )
            image = self.first_image(self.write("in.png", png(depth, colour_type, rows)))
            self.assertEqual(image, Image(WIDTH, HEIGHT, expected), (depth, channels))

    def test_palette_is_looked_up(self) -> None:
        indices, palette = noise(WIDTH * HEIGHT), noise(768, seed=2)
        image = self.first_image(self.write("in.png", png(8, 3, indices, b"PLTE" + palette)))
        self.assertEqual(
            image.pixels, bytes(opencv_gray(*palette[3 * i : 3 * i + 3]) for i in indices)
        )

    def test_gray_is_unchanged_whatever_the_extension(self) -> None:
        pixels = noise(WIDTH * HEIGHT)
        for name in ("in.png", "in.jpg", "in"):
            self.assertEqual(self.first_image(self.write(name, png(8, 0, pixels))).pixels, pixels)

    def test_one_bit_images_keep_black_and_white(self) -> None:
        self.write("in.pbm", b"P4 8 1\n\xc0")
        self.assertEqual(list(self.first_image("in.pbm").pixels), [0, 0] + [255] * 6)

    def test_video_equals_the_same_samples_in_y4m(self) -> None:
        count = WIDTH * HEIGHT * 2
        deep = struct.pack(f"<{count}H", *(4 * level + 1 for level in noise(count)))
        for tags, frame, encoding in [
            ("C422", noise(count), "-c:v rawvideo -pix_fmt uyvy422"),
            ("C422p10", deep, "-c:v ffv1"),
            ("C422 A3:2 XCOLORRANGE=FULL", noise(count), "-c:v ffv1"),
        ]:
            raw = self.write("in.y4m", y4m(WIDTH, HEIGHT, [frame], f"F25:1 {tags}"))
            ffmpeg("-i", raw, *encoding.split(), self.folder / "in.mkv")
            self.assertEqual(self.first_image("in.mkv"), self.first_image(raw), tags)

    def test_every_exif_orientation(self) -> None:
        jpeg = self.photo()
        stored = self.first_image(self.write("in.jpg", jpeg)).pixels
        rows = [list(stored[y * WIDTH : (y + 1) * WIDTH]) for y in range(HEIGHT)]
        columns = [list(column) for column in zip(*rows, strict=True)]
        # For each tag: what is shown as rows, and the directions of x and y.
        shown = [
            (lines, x, y)
            for lines in (rows, columns)
            for x, y in ((1, 1), (-1, 1), (-1, -1), (1, -1))
        ]
        for tag, (lines, x, y) in enumerate(shown, start=1):
            expected = b"".join(bytes(line[::x]) for line in lines[::y])
            for name, data in oriented_files(jpeg, stored, tag).items():
                image = self.first_image(self.write(name, data))
                self.assertEqual(image, Image(len(lines[0]), len(lines), expected), (name, tag))

    def test_photo_with_another_appended_is_one_frame(self) -> None:
        self.write("in.jpg", self.photo() * 2)
        self.assertEqual(len(self.run_stages("", "in.jpg").records), 1)

    def test_file_cut_short_is_never_a_success(self) -> None:
        for name, options, status in [
            ("a.mkv", "-c copy", 3),
            ("short.mkv", "-frames:v 5 -g 1", 3),
            ("a.mp4", "-c copy -movflags faststart", 3),
            ("a.avi", "-c:v mjpeg", 3),
            ("a.jpg", "-frames:v 1", 1),
            ("a.png", "-frames:v 1", 1),
        ]:
            with self.subTest(name):
                ffmpeg("-i", CLIP, *options.split(), self.folder / name)
                self.run_stages("", name)
                self.write(name, self.read(name)[: len(self.read(name)) * 4 // 5])
                result = self.run_stages("", name, status=status)
                self.assertRegex(result.stderr, f"{name}: .*(ended early|cut short)")

    def test_concealed_damage_is_reported_at_any_thread_count(self) -> None:
        stream = ffmpeg("-i", CLIP, "-c", "copy", "-f", "h264", "-")
        self.write("in.h264", stream[:6000] + stream[9000:])
        for threads in ("1", "4"):
            result = self.run_stages("", "in.h264", "--threads", threads, status=3)
            self.assertEqual(len(result.records), 50)

    def test_text_is_not_a_video(self) -> None:
        self.write("notes.txt", "Some notes on the footage.\n" * 500)
        self.assert_one_message(self.run_stages("", "notes.txt", status=1), "notes.txt:")

    def test_local_playlist_cannot_reach_the_network(self) -> None:
        server = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        server.setblocking(False)
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        self.write(
            "in.m3u8", f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{address}\n#EXT-X-ENDLIST\n"
        )
        self.assertIn("whitelist", self.run_stages("", "in.m3u8", status=1).stderr)
        self.assertRaises(BlockingIOError, server.accept)
