"""Full depth, raw range, colour, and .npy arrays as input."""

import struct

from support import CLIP, ProgramTest, ffmpeg, needs_ffmpeg, noise, npy, y4m

FULL = "--set=source.depth=full"
RAW = "--set=source.range=raw"
COLOURS = "histogram: {input: rgb, bins: 1024, range: [0, 1024], grid: [4, 1]}"


class SamplesTest(ProgramTest):
    def samples(self, source: str, *options: str) -> list[int]:
        self.run_stages("gray: {save: out.npy}", source, *options)
        saved = self.read("out.npy")
        return list(memoryview(saved[128:]).cast("H") if b"u2" in saved[:128] else saved[128:])

    def colours(self, source: str, *options: str) -> list[list[int]]:
        """The commonest red, green and blue in each quarter of the width."""
        cells = self.run_stages(COLOURS, source, *options).records[0]["histogram"]
        return [[counts.index(max(counts)) for counts in cell.values()] for cell in cells]

    def write_ten_bits(self) -> None:
        frame = struct.pack("<12H", 4, 64, 502, 940, *[512] * 8)
        self.write("in.y4m", y4m(4, 1, [frame], "F25:1 C444p10"))

    def expect_ten_bits(self, source: str) -> None:
        self.assertEqual(self.samples(source, FULL, RAW), [4, 64, 502, 940])
        self.assertEqual(self.samples(source, FULL), [0, 0, 512, 1023])
        self.assertEqual(self.samples(source, RAW), [1, 16, 126, 235])
        record = self.run_stages("histogram: {bins: 4}", source, FULL).records[0]
        self.assertEqual((record["bits"], record["histogram"]), (10, [2, 0, 1, 1]))
        self.assertEqual(self.colours(source, FULL)[3], [1023] * 3)

    def test_deep_y4m_keeps_its_own_scale(self) -> None:
        self.write_ten_bits()
        self.expect_ten_bits("in.y4m")
        self.assertIn("source.depth=8", self.run_stages("clahe", "in.y4m", FULL, status=2).stderr)

    @needs_ffmpeg
    def test_deep_video_keeps_its_own_scale(self) -> None:
        self.write_ten_bits()
        ffmpeg("-i", self.folder / "in.y4m", "-c:v", "ffv1", self.folder / "in.mkv")
        self.expect_ten_bits("in.mkv")

    @needs_ffmpeg
    def test_sixteen_bits_survive_saving(self) -> None:
        image = b"P5\n3 1\n65535\n" + struct.pack(">3H", 1, 258, 65535)
        self.write("in.pgm", image)
        self.run_stages("gray: {save: a.pgm}, gray: {name: b, save: b.png}", "in.pgm", FULL)
        self.assertEqual(self.read("a.pgm"), image)
        self.assertEqual(self.samples("b.png", FULL), [1, 258, 65535])

    def test_colour_bars_decode_to_their_colours(self) -> None:
        # BT.601's red, green, blue and white, with a chroma sample for each 2x2 pixels.
        luma = bytes([81, 81, 145, 145, 41, 41, 235, 235] * 2)
        frame = luma + bytes([90, 54, 240, 128, 240, 34, 110, 128])
        self.write("in.y4m", y4m(8, 2, [frame] * 2, "F25:1 C420jpeg"))
        expected = [[254, 0, 0], [0, 255, 1], [0, 0, 255], [255, 255, 255]]
        self.assertEqual(self.colours("in.y4m"), expected)

    @needs_ffmpeg
    def test_decoded_colours_are_the_files_own(self) -> None:
        colours = [[200, 10, 30], [0, 99, 255], [17, 17, 17], [250, 240, 5]]
        self.write("in.ppm", b"P6 64 2 255\n" + b"".join(bytes(c) * 16 for c in colours) * 2)
        self.assertEqual(self.colours("in.ppm"), colours)
        options = "-vf scale=out_color_matrix=bt709 -colorspace bt709 -pix_fmt yuv444p -c:v ffv1"
        ffmpeg("-i", self.folder / "in.ppm", *options.split(), self.folder / "in.mkv")
        for found, expected in zip(self.colours("in.mkv"), colours, strict=True):
            self.assertLessEqual(max(abs(a - b) for a, b in zip(found, expected, strict=True)), 2)

    @needs_ffmpeg
    def test_options_that_change_nothing_give_the_default_image(self) -> None:
        self.write("wide.y4m", y4m(20, 6, [noise(240)], "F25:1 A3:2 C422"))
        first = ("-i", CLIP, "-frames:v", "1")
        ffmpeg(*first, "-pix_fmt", "pal8", self.folder / "palette.png")
        ffmpeg(*first, "-pix_fmt", "monow", self.folder / "bits.pbm")
        for angle in (90, 180, 270):
            turn = ("-c", "copy", "-metadata:s:v", f"rotate={angle}")
            ffmpeg(*first, *turn, self.folder / f"{angle}.mp4")
        for name in ("wide.y4m", "palette.png", "bits.pbm", "90.mp4", "180.mp4", "270.mp4"):
            self.assertTrue(self.samples(name, FULL) == self.samples(name), name)

    def test_array_is_read_in_either_byte_order_and_layout(self) -> None:
        for data in (
            npy(">u2", (2, 3), [1, 2, 3, 4, 5, 600]),
            npy("<u2", (2, 3), [1, 4, 2, 5, 3, 600], fortran=True),
            npy("<u2", (6,), [1, 2, 3, 4, 5, 600]),
        ):
            self.write("in.npy", data)
            self.assertEqual(self.samples("in.npy"), [1, 2, 3, 4, 5, 600])
        self.write("saved.npy", self.read("out.npy"))
        self.assertEqual(self.samples("saved.npy"), [1, 2, 3, 4, 5, 600])
        self.write("in.npy", npy("<i4", (2, 1, 70_000), range(140_000)))
        records = self.run_stages("stats", "in.npy").records
        self.assertEqual([record["stats"]["max"] for record in records], [69_999, 139_999])

    def test_unusable_array_is_reported_with_the_cause(self) -> None:
        for data, cause in [
            (npy("<f8", (1,), [1]), "astype()"),
            (npy("|u1", (2, 2, 3), [0] * 12), "looks like (height, width, channels)"),
            (npy("|u1", (0, 2), []), "a side of the array is '0'"),
            (npy("|u1", (), [1]), "0 dimensions"),
            (npy("|u1", (99_999, 99_999), []), "over 268435456 elements"),
            (npy("<i4", (2, 2), [1, 2, 3]), "ended early"),
            (npy("<i4", (1,), [1])[:20], "ended early"),
            (npy("<i4", (1,), [1]).replace(b"shape", b"shope"), "has no 'shape'"),
        ]:
            self.write("in.npy", data)
            self.assertIn(cause, self.run_stages("stats", "in.npy", status=1).stderr)

    def test_bench_takes_deep_colour(self) -> None:
        self.write_ten_bits()
        self.write("p.yaml", "stages: [histogram: {input: rgb}, stats: {against: previous}]")
        table = self.haarness("bench", "p.yaml", "in.y4m", FULL, "--seconds", "0.01").stdout
        self.assertIn(b"baseline", table)
