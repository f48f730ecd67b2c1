"""What the host derives from the ops, and how records and saved arrays hold it."""

import array
import ast
import statistics

from support import CLIP, Image, ProgramTest, ffmpeg, needs_ffmpeg, noise, pgm


class StagesTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.pixels = noise(40 * 30)
        self.write("in.pgm", pgm(40, 30, self.pixels))

    def load_npy(self, name: str, code: str) -> tuple[dict[str, object], list[int]]:
        data = self.read(name)
        self.assertEqual(data[:8], b"\x93NUMPY\x01\x00")
        start = 10 + int.from_bytes(data[8:10], "little")
        return ast.literal_eval(data[10:start].decode()), list(array.array(code, data[start:]))

    def test_record_has_its_keys_in_order(self) -> None:
        self.write("tiny.pgm", pgm(2, 2, bytes([9, 1, 9, 1])))
        self.assertEqual(
            self.run_stages("histogram: {bins: 2}, stats, equalize", "tiny.pgm").stdout,
            b'{"source":"tiny.pgm","frame":0,"time":0.0,"width":2,"height":2,"histogram":[4,0],'
            b'"stats":{"sum":20,"sum_squares":164,"min":1,"max":9,"min_at":[1,0],"max_at":[0,0],'
            b'"mean":5.0,"stddev":4.0}}\n',
        )

    def test_bins_divide_the_levels_evenly(self) -> None:
        for bins in (2, 3, 100, 255, 256):
            expected = [0] * bins
            for level in self.pixels:
                expected[int(level * (bins / 256))] += 1
            record = self.run_stages(f"histogram: {{bins: {bins}}}", "in.pgm").records[0]
            self.assertEqual(record["histogram"], expected)

    def test_deviation_is_accurate_on_a_nearly_flat_image(self) -> None:
        pixels = bytes([255] * 299_999 + [254])
        self.write("flat.pgm", pgm(600, 500, pixels))
        stats = self.run_stages("stats", "flat.pgm").records[0]["stats"]
        self.assertAlmostEqual(stats["stddev"], statistics.pstdev(pixels), delta=1e-15)
        self.assertEqual(stats["min_at"], [599, 499])

    def test_stage_reads_the_latest_image_unless_told_otherwise(self) -> None:
        stages = (
            "resize: {name: half, scale: 0.5}, resize: {size: [3, 2]}, integral, histogram,"
            "histogram: {name: of_half, input: half}, histogram: {name: of_source, input: source}"
        )
        record = self.run_stages(stages, "in.pgm").records[0]
        counts = [sum(record[name]) for name in ("histogram", "of_half", "of_source")]
        self.assertEqual(counts, [6, 300, 1200])

    def test_resize_takes_each_form(self) -> None:
        forms = {
            "size=7": (7, 7),
            "size=[9, 5]": (9, 5),
            "width=20": (20, 15),
            "height=60": (80, 60),
            "scale=0.001": (1, 1),
        }
        for form, size in forms.items():
            self.run_stages("resize: {save: out.pgm}", "in.pgm", "--set", f"resize.{form}")
            image = Image.from_pgm(self.read("out.pgm"))
            self.assertEqual((image.width, image.height), size, form)

    def test_tables_are_saved_for_numpy(self) -> None:
        self.run_stages("integral: {tables: [squares, sum], save: t/$table-$frame.npy}", "in.pgm")
        header, sums = self.load_npy("t/sum-000000.npy", "i")
        self.assertEqual(header, {"descr": "<i4", "fortran_order": False, "shape": (31, 41)})
        self.assertEqual((len(sums), sums[-1]), (31 * 41, sum(self.pixels)))
        header, squares = self.load_npy("t/squares-000000.npy", "q")
        self.assertEqual(header["descr"], "<i8")
        self.assertEqual(squares[-1], sum(level * level for level in self.pixels))

    def test_saved_png_holds_the_pixels(self) -> None:
        self.run_stages("gray: {save: out.png}", "in.pgm")
        self.assertEqual(ffmpeg("-i", self.folder / "out.png", "-f", "rawvideo", "-"), self.pixels)

    @needs_ffmpeg
    def test_boxes_are_in_the_first_image_after_a_resize(self) -> None:
        image = self.first_image(CLIP)
        self.write("face.pgm", pgm(image.width, image.height, image.pixels))
        detect = "detect: {cascade: haarcascade_frontalface_alt}"
        found = self.run_stages(f"resize: {{scale: 0.5, save: half.pgm}}, {detect}", "face.pgm")
        doubled = [
            box | {key: 2 * box[key] for key in ("x", "y", "width", "height")}
            for box in self.run_stages(detect, "half.pgm").records[0]["detect"]
        ]
        self.assertEqual(len(doubled), 1)
        self.assertEqual(found.records[0]["detect"], doubled)

    def test_frame_without_a_face_has_an_empty_list(self) -> None:
        self.assertEqual(self.haarness("run", "faces", "in.pgm").records[0]["faces"], [])
