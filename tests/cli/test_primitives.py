"""Reductions, histograms and integral images from YAML, on each type that they take."""

import math
import statistics
import struct
from typing import Any

from support import ProgramTest, noise, npy, pgm, y4m

VALUES = [5, 0, 200, 7, 9, 9, 31, 4, 120, 64, 2, 77]


class PrimitivesTest(ProgramTest):
    def entry(self, stage: str, source: str = "in.npy") -> Any:  # noqa: ANN401 (it is JSON)
        return self.run_stages(stage, source).records[0][stage.split(":")[0]]

    def test_each_type_is_reduced(self) -> None:
        self.write("mask.npy", npy("|b1", (3, 4), [1, 0] * 6))
        for kind, scale in (("|u1", 1), ("<u2", 300), ("<i4", -(10**7)), ("<f4", 0.25)):
            with self.subTest(kind):
                values = [scale * value for value in VALUES]
                self.write("in.npy", npy(kind, (3, 4), values))
                stats = self.entry("stats: {mask: mask.npy, against: in.npy, range: [0, .inf]}")
                kept = values[::2]
                self.assertAlmostEqual(stats.pop("stddev") / statistics.pstdev(kept), 1, 14)
                places = [[x, y] for y in range(3) for x in (0, 2)]
                expected = {
                    "count": 6,
                    "sum": sum(kept),
                    "sum_squares": sum(value * value for value in kept),
                    "min": min(kept),
                    "max": max(kept),
                    "min_at": places[kept.index(min(kept))],
                    "max_at": places[kept.index(max(kept))],
                    "mean": sum(kept) / 6,
                    "in_range": 6 if scale > 0 else 0,
                    "difference": 0,
                }
                self.assertEqual(stats, expected)
                sums = self.entry("projections")
                self.assertEqual(sums["rows"], [sum(values[y : y + 4]) for y in (0, 4, 8)])
                self.assertEqual(sums["columns"], [sum(values[x::4]) for x in range(4)])

    def test_record_holds_every_digit_of_a_wide_sum(self) -> None:
        self.write("in.npy", npy("<i4", (99,), [-(2**31)] * 99))
        self.write("other.npy", npy("<i4", (99,), [2**31 - 1] * 99))
        cells = self.entry("stats: {values: [sum_squares, dot], against: other.npy, grid: 1}")
        self.assertEqual(cells, [{"sum_squares": 99 * 2**62, "dot": -99 * 2**31 * (2**31 - 1)}])

    def test_nan_and_an_empty_mask_give_null(self) -> None:
        self.write("in.npy", npy("<f4", (3,), [math.nan, 2, 1]))
        self.assertEqual(
            self.entry("stats: {values: [sum, min, min_at, mean]}"),
            {"sum": None, "min": 1, "min_at": [2, 0], "mean": None},
        )
        self.write("in.pgm", pgm(2, 1, bytes(2)))
        self.assertEqual(
            self.entry("stats: {values: [count, sum, max, max_at, mean], mask: in.pgm}", "in.pgm"),
            {"count": 0, "sum": 0, "max": None, "max_at": None, "mean": None},
        )
        stage = "histogram: {values: [total, otsu, entropy], percentiles: 50, mask: in.pgm}"
        expected = {"total": 0, "percentiles": [None], "entropy": 0, "otsu": None}
        self.assertEqual(self.entry(stage, "in.pgm"), expected)

    def test_earlier_frames_restart_with_each_source_and_size(self) -> None:
        self.write("a.y4m", y4m(2, 1, [bytes([level, 0]) for level in (10, 13, 200)]))
        self.write("b.pgm", pgm(2, 1, b"\1\0") + pgm(1, 1, b"\2") + pgm(1, 1, b"\6"))
        stages = (
            "stats: {values: difference}, stats: {name: held, against: first},"
            "histogram: {bins: 2, values: distance}"
        )
        found = [
            (r["stats"]["difference"], r["held"]["difference"], r["histogram"]["distance"])
            for r in self.run_stages(stages, "a.y4m", "b.pgm").records
        ]
        none = (None, None, None)
        self.assertEqual(found, [none, (3, 3, 0), (187, 190, 0.5), none, none, (4, 4, 0)])

    def test_input_that_the_options_do_not_suit_is_named(self) -> None:
        self.write("small.pgm", pgm(1, 1, b"\1"))
        self.write("large.pgm", pgm(2, 1, b"\2\3"))
        stage = "stats: {grid: [2, 1], values: sum}"
        message = "small.pgm: p.yaml:1:10: stats: the grid is 2x1"
        first = self.run_stages(stage, "small.pgm", "large.pgm", status=2)
        self.assert_one_message(first, message)
        later = self.run_stages(stage, "large.pgm", "small.pgm", status=3)
        self.assertIn(message, later.stderr)
        self.assertEqual([r["stats"] for r in later.records], [[{"sum": 2}, {"sum": 3}]])

    def test_histogram_takes_a_range_and_regions(self) -> None:
        for kind in ("|u1", "<u2", "<i4"):
            self.write("in.npy", npy(kind, (3, 4), VALUES))
            regions = "[[0, 0, 4, 1], {x: 2, y: 1, width: 2, height: 2}]"
            stage = f"histogram: {{bins: 2, range: [4, 10], regions: {regions}}}"
            self.assertEqual(self.entry(stage), [[1, 1], [1, 0]], kind)
            stage = "histogram: {range: [0, 256], percentiles: [0, 50, 100], against: in.npy}"
            entry = self.entry(stage)
            self.assertEqual((entry["percentiles"], entry["distance"]), ([0, 9, 200], 0), kind)

    def test_regions_and_features_share_tables_of_each_type(self) -> None:
        stages = (
            "regions: {rectangles: [1, 1, 2, 2]}, regions: {name: cells, grid: [2, 1]},"
            "haar_features: {feature: two_x, size: [4, 2], save: map.npy},"
            "haar_features: {name: own, size: 2, rectangles: [[1, 0, 1, 2, -0.5]], windows: [2, 1]}"
        )
        for kind in ("|u1", "<u2", "<f4"):
            self.write("in.npy", npy(kind, (3, 4), VALUES))
            record = self.run_stages(stages, "in.npy").records[0]
            region = {"x": 1, "y": 1, "width": 2, "height": 2, "sum": 106, "mean": 26.5}
            self.assertEqual(record["regions"], [region | {"variance": 583.25}])
            self.assertEqual([cell["sum"] for cell in record["cells"]], [207, 321])
            self.assertEqual(record["own"], [-40.5])
            self.assertEqual(struct.unpack("<2d", self.read("map.npy")[128:]), (219, -88))

    def test_clahe_of_one_tile_without_a_limit_follows_the_running_count(self) -> None:
        pixels = noise(17 * 15)
        self.write("in.pgm", pgm(17, 15, pixels))
        self.run_stages("clahe: {clip_limit: 0, grid: 1, save: out.pgm}", "in.pgm")
        expected = bytes(sum(other <= level for other in pixels) for level in pixels)
        self.assertEqual(self.read("out.pgm"), pgm(17, 15, expected))

    def test_wrong_type_is_refused_before_any_output_is_touched(self) -> None:
        self.write("in.npy", npy("<f4", (3, 4), VALUES))
        self.write("mask.pgm", pgm(4, 3, bytes(12)))
        self.write("out.jsonl", "earlier")
        for stage, cause in [
            ("histogram", "histogram: the input is f32; it must be u8 or u16 or i32"),
            ("clahe", "clahe: the input is f32; it must be u8"),
            ("detect: {cascade: haarcascade_eye}", "detect: the input is f32"),
            ("gray: {save: out.png}", "is f32; it must end in .npy"),
            ("stats: {mask: mask.pgm}, gray: {save: mask.pgm}", "is also an input"),
        ]:
            result = self.run_stages(stage, "in.npy", "-o", "out.jsonl", status=2)
            self.assertRegex(result.stderr, f"p.yaml:1:.*{cause}")
            self.assertEqual(self.read("out.jsonl"), b"earlier")
