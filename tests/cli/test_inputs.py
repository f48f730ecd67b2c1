"""Y4M, PGM, folders and lists, with no decoder plugin in sight."""

import os
import struct
from fractions import Fraction

from support import CLIP, Image, ProgramTest, noise, noise_clip, pgm, y4m


def stretch(level: int, black: int, white: int) -> int:
    return min(max(int(Fraction(255 * (level - black), white - black) + Fraction(1, 2)), 0), 255)


class InputsTest(ProgramTest):
    plugins = ("reference",)

    def test_y4m_levels_are_rounded_once(self) -> None:
        # The tags, the depth, black, white, and chroma samples for every two of luma.
        for tags, bits, black, white, chroma in [
            ("", 8, 16, 235, 2),
            ("C444 XCOLORRANGE=FULL", 8, 0, 255, 4),
            ("Cmono", 8, 0, 255, 0),
            ("C422p10", 10, 64, 940, 2),
            ("C444p12 XCOLORRANGE=FULL", 12, 0, 4095, 4),
            ("Cmono14", 14, 0, 16383, 0),
        ]:
            with self.subTest(tags):
                count = 1 << bits
                luma = struct.pack(f"<{count}{'B' if bits == 8 else 'H'}", *range(count))
                frame = luma + bytes(len(luma) * chroma // 2)
                image = self.first_image(self.write("in.y4m", y4m(count, 1, [frame] * 2, tags)))
                self.assertEqual(
                    list(image.pixels), [stretch(v, black, white) for v in range(count)]
                )

    def test_y4m_of_odd_size_stays_in_step(self) -> None:
        for tag, chroma in {"420jpeg": 12, "411": 12, "422": 18, "444alpha": 45}.items():
            frames = [bytes([level] * 15) + noise(chroma) for level in (16, 235, 16)]
            self.write("in.y4m", y4m(5, 3, frames, f"F30000:1001 C{tag}"))
            records = self.run_stages("stats", "in.y4m").records
            self.assertEqual([r["stats"]["mean"] for r in records], [0, 255, 0])
            self.assertEqual([r["time"] for r in records], [0, 0.033367, 0.066733])

    def test_y4m_pixels_are_made_square(self) -> None:
        self.write("in.y4m", y4m(2, 1, [bytes([0, 200])], "A2:1 Cmono"))
        self.assertEqual(self.first_image("in.y4m"), Image(4, 1, bytes([0, 50, 150, 200])))

    def test_standard_input_equals_a_file(self) -> None:
        frames = [noise(600 * 400 * 3, seed) for seed in range(3)]
        clip = self.write("in.y4m", y4m(600, 400, frames, "C444"))
        piped = self.haarness("run", "levels", "-", stdin=clip.read_bytes())
        self.assertEqual(len(piped.records), 3)
        from_file = self.haarness("run", "levels", "in.y4m").stdout
        self.assertEqual(piped.stdout, from_file.replace(b"in.y4m", b"stdin"))

    def test_y4m_cut_in_its_chroma_gives_the_whole_frames(self) -> None:
        self.write("in.y4m", y4m(600, 400, [bytes(600 * 400 * 3)] * 3, "C444")[:-1])
        result = self.haarness("run", "levels", "in.y4m", status=3)
        self.assertEqual(len(result.records), 2)
        self.assertIn("in.y4m: ended early, inside frame 2", result.stderr)

    def test_pgm_in_each_form(self) -> None:
        for data, pixels in [
            (b"P5 # a comment\r\n3 1\n255\n\n #", [10, 32, 35]),
            (b"P5 3 1 65535\n\x00\x80\x00\x81\xff\xff", [0, 1, 255]),
            (b"P2\n3 1\n15\n0 1\n15\n", [0, 17, 255]),
        ]:
            self.assertEqual(self.first_image(self.write("in", data)), Image(3, 1, bytes(pixels)))

    def test_unreadable_input_leaves_no_output(self) -> None:
        for data, cause in [
            (b"", "empty"),
            (y4m(4, 4, []), "no frames"),
            (y4m(4, 4, [b"short"]), "ended early"),
            (y4m(4, 4, [], "C999"), "'C999'"),
            (y4m(100_000, 100_000, []), "outside the limits"),
            (b"YUV4MPEG2 " + bytes(5000), "longer than"),
            (pgm(0, 4, b""), "outside the limits"),
            (b"P5 1 1 1000 \xff\xff", "a sample of 65535, but the file's maximum is 1000"),
            (b"P5 1 1 100 \xc8", "a sample of 200"),
            (b"P5 1 1 0\n\0", "maximum is 0"),
            (CLIP.read_bytes(), "not Y4M, PGM or .npy"),
        ]:
            with self.subTest(cause):
                self.write("bad", data)
                result = self.haarness("run", "levels", "bad", "-o", "out.jsonl", status=1)
                self.assertRegex(result.stderr, f"bad: .*{cause}")
                self.assertFalse((self.folder / "out.jsonl").exists())

    def test_each_size_gets_its_own_plan(self) -> None:
        sizes = [(8, 6), (8, 6), (50, 3), (1, 1), (8, 6)]
        self.write("in.pgm", b"".join(pgm(w, h, bytes([2] * w * h)) for w, h in sizes))
        records = self.run_stages("stats", "in.pgm").records
        self.assertEqual([(r["width"], r["height"]) for r in records], sizes)
        self.assertEqual([r["stats"]["sum"] for r in records], [2 * w * h for w, h in sizes])

    def test_folder_runs_in_byte_order_past_a_bad_file(self) -> None:
        for name in ("d/a.y4m", "d/B.y4m", "d/.hidden", "d/notes.txt", "d/deeper/c.y4m", "z.y4m"):
            self.write(name, noise_clip(2))
        self.write("d/_empty.y4m", "")
        result = self.haarness("run", "levels", "z.y4m", "d", status=3)
        self.assertEqual(
            [(r["source"], r["frame"]) for r in result.records],
            [(name, frame) for name in ("z.y4m", "d/B.y4m", "d/a.y4m") for frame in (0, 1)],
        )
        self.assertIn("d/_empty.y4m: the file is empty", result.stderr)

    def test_size_that_the_options_do_not_suit_costs_only_its_input(self) -> None:
        self.write("small.pgm", pgm(1, 1, b"a"))
        self.write("wide.pgm", pgm(1000, 1, noise(1000)))
        result = self.run_stages(
            "resize: {scale: 99}", "small.pgm", "wide.pgm", "small.pgm", status=3
        )
        self.assertEqual(len(result.records), 2)
        self.assertIn("wide.pgm: p.yaml:1:", result.stderr)

    def test_name_that_is_not_utf8_gives_valid_json(self) -> None:
        name = os.fsdecode(b'caf\xe9 "\n.pgm')
        self.write(name, pgm(1, 1, b"a"))
        self.assertEqual(self.run_stages("", name).records[0]["source"], 'caf\ufffd "\n.pgm')

    def test_password_of_a_refused_stream_is_not_repeated(self) -> None:
        result = self.haarness("run", "levels", "rtsp://me:secret@camera.invalid/", status=2)
        self.assertNotIn("secret", result.stderr)
