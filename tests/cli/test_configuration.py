"""A bad configuration gives one message, exits 2, and touches nothing."""

from support import ProgramTest, noise, pgm

DETECT = "stages:\n  - detect:\n      cascade: lbpcascade_frontalface\n"
BOMB = "a0: &a0 [x, x, x, x]\n" + "".join(
    f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}, *a{i}, *a{i}]\n" for i in range(20)
)

# The YAML, and the parts of its message.
BAD_FILES = [
    ("stagse: [stats]", "p.yaml:1:1:", "did you mean 'stages'?"),
    ("", "p.yaml:", "no 'stages:'"),
    ("stages: stats", "p.yaml:1:9:", "must be a list"),
    ("stages:\n  - histogarm", "p.yaml:2:5:", "did you mean 'histogram'?"),
    ("stages:\n  - histogram: {bin: 4}", "p.yaml:2:17:", "did you mean 'bins'?"),
    ("stages:\n  - histogram: {bins: 65537}", "p.yaml:2:23:", "from 2 to 65536"),
    ("stages:\n  - histogram: {bins: [4]}", "p.yaml:2:23:", "bins is a list"),
    ("stages:\n  - histogram:\n      bins:\n  - stats", "p.yaml:3:7:", "bins is empty"),
    ("stages:\n  - histogram: 16", "p.yaml:2:16:", "{OPTION: VALUE}"),
    ("stages:\n  - histogram:\n    bins: 4", "p.yaml:3:5:", "indent"),
    ("stages:\n\t- stats", "p.yaml:2:1:", "tab"),
    ("stages:\n  - histogram: {bins: 4, bins: 8}", "p.yaml:2:26:", "duplicate key 'bins'"),
    ("stages: [stats]\n---\nstages: [gray]", "p.yaml:3:1:", "second document"),
    ("stages:\u00a0[stats]", "p.yaml:1:8:", "no-break space"),
    ("```yaml\nstages: [stats]\n```", "p.yaml:1:1:", "in '```yaml'"),
    ("{stages: [stats]},", "p.yaml:1:18:", "not valid YAML"),
    ("stages: [stats", "p.yaml:", "not valid YAML"),
    ("stages: [stats, stats]", "p.yaml:1:17:", "'stats' is used twice"),
    ("stages: [stats: {name: frame}]", "p.yaml:1:24:", "reserved"),
    ("stages: [equalize, stats: {input: equalise}]", "p.yaml:1:35:", "did you mean 'equalize'?"),
    ("stages: [stats, gray: {input: stats}]", "p.yaml:1:31:", "no earlier stage gives an image"),
    ("stages: [resize]", "p.yaml:1:10:", "exactly one of"),
    ("stages: [resize: {scale: 2, width: 4}]", "p.yaml:1:26:", "exactly one of"),
    ("stages: [resize: {size: 60000}]", "p.yaml:1:10:", "60000x60000 is outside the limits"),
    ("stages: [resize: {scale: 0,5}]", "p.yaml:1:26:", "decimal comma; write 0.5"),
    ("stages: [resize: {scale: nan}]", "p.yaml:1:26:", "greater than 0"),
    ("stages: [integral: {tables: [sum, square]}]", "p.yaml:1:35:", "did you mean 'squares'?"),
    ("stages: [integral: {save: t.png}]", "p.yaml:1:27:", "must end in .npy"),
    ("stages: [integral: {tables: [sum, tilted], save: t.npy}]", "several results"),
    ("stages: [gray: {save: a.png}, equalize: {save: ./a.png}]", "p.yaml:1:48:", "several"),
    ("stages: [gray: {save: $frmae.png}]", "p.yaml:1:23:", "did you mean '$frame'?"),
    ("stages: [gray: {save: in.pgm}]", "p.yaml:1:23:", "is also an input"),
    ("stages: [stats: {values: [meen]}]", "p.yaml:1:27:", "did you mean 'mean'?"),
    ("stages: [stats: {values: in_range}]", "p.yaml:1:26:", "needs the option 'range'"),
    ("stages: [stats: {range: [9, 1]}]", "p.yaml:1:25:", "lower end first"),
    ("stages: [stats: {grid: 49}]", "p.yaml:1:10: stats:", "each cell needs at least one pixel"),
    ("stages: [stats: {against: prevous}]", "p.yaml:1:27:", "did you mean 'previous'?"),
    ("stages: [stats: {mask: inn.pgm}]", "p.yaml:1:24:", "did you mean 'in.pgm'?"),
    ("stages: [resize: {size: 8}, stats: {mask: in.pgm}]", "p.yaml:1:29:", "must be 8x8"),
    ("stages: [stats: {input: rgb}]", "p.yaml:1:25:", "only histogram reads rgb"),
    ("stages: [histogram: {range: [0, 0.5]}]", "p.yaml:1:29:", "must be whole"),
    ("stages: [histogram: {percentiles: [50, 101]}]", "p.yaml:1:40:", "from 0 to 100"),
    ("stages: [histogram: {metric: helinger}]", "p.yaml:1:30:", "did you mean 'hellinger'?"),
    ("stages: [regions: {rectangles: []}]", "p.yaml:1:32:", "rectangles is an empty list"),
    ("stages: [regions]", "p.yaml:1:10:", "exactly one of grid and rectangles"),
    ("stages: [regions: {rectangles: [[1, 2, 3]]}]", "p.yaml:1:33:", "[x, y, width, height]"),
    ("stages: [regions: {rectangles: [60, 0, 5, 5]}]", "p.yaml:1:10:", "inside the 64x48 image"),
    ("stages: [haar_features: {feature: three_x, size: 8}]", "p.yaml:1:50:", "3x1 equal parts"),
    ("stages: [haar_features: {feature: four, size: 8, tilted: 45}]", "true or false"),
    ("stages: [clahe: {clip_limit: -1}]", "p.yaml:1:30:", "a number from 0"),
    ("source: {dept: full}\nstages: []", "p.yaml:1:10:", "did you mean 'depth'?"),
    ("source: {depth: 16}\nstages: []", "p.yaml:1:17:", "depth cannot be '16'"),
    ("stages: [detect]", "p.yaml:1:10:", "needs the option 'cascade'"),
    ("stages: [detect: {cascade: haarcascade_eyes}]", "p.yaml:1:28:", "'haarcascade_eye'"),
    ("stages: [detect: {cascade: cut.xml}]", "p.yaml:1:28:", "cut.xml:"),
    (DETECT + "      scale_factor: 0.9", "p.yaml:4:21: detect: scale_factor", "greater than 1"),
    (DETECT + "      scale_factor: 1,1", "p.yaml:4:21:", "decimal comma; write 1.1"),
    (DETECT + "      scale_factor: 1.0000001", "p.yaml:4:21:", "levels"),
    (DETECT + "      min_size: 30x30", "p.yaml:4:17:", "N or [width, height]"),
    ("backend: referense\nstages: [stats]", "p.yaml:1:10:", "did you mean 'reference'?"),
    ("backend: {name: reference, isa: sse2}\nstages: []", "p.yaml:1:28:", "no option 'isa'"),
    ("backend: [auto, reference]\nstages: []", "p.yaml:1:11:", "part of a list"),
    ("stages: " + "[" * 100 + "]" * 100, "deeper than 32"),
    ("stages: &self [*self]", "p.yaml:1:16:", "its own anchor"),
    (BOMB, "aliases expanded"),
    ("#" * (1 << 20) + "\nstages: []", "too large"),
]

BAD_ARGUMENTS = [
    ("run facse in.pgm", "did you mean 'faces'?"),
    ("run levels", "no input"),
    ("run levels in.pgm inn.pgm", "inn.pgm: No such file", "did you mean 'in.pgm'?"),
    ("run levels camera:0", "not supported"),
    ("run levels in.pgm --set histogram.bins=1", "--set histogram.bins:", "from 2 to 65536"),
    ("run levels in.pgm --set histogram.bns=2", "did you mean 'bins'?"),
    ("run faces in.pgm --set face.min_size=2", "did you mean 'faces'?"),
    ("run levels in.pgm --set bins=2", "STAGE.OPTION=VALUE"),
    ("run levels in.pgm --set backend.speed=2", "no chosen backend has the option 'speed'"),
    ("run levels in.pgm --backend ffmpg", "unknown backend"),
    ("run levels in.pgm --threads 0", "--threads"),
    ("run levels in.pgm --thread 2", "did you mean '--threads'?"),
    ("run levels in.pgm -o out.csv", "must end in .jsonl"),
    ("run levels in.pgm -o nowhere/out.jsonl", "folder that does not exist"),
    ("run levels in.pgm -o ./out.jsonl", "several results"),
    ("rnu levels in.pgm", "did you mean 'run'?"),
]


class ConfigurationTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("in.pgm", pgm(64, 48, noise(64 * 48)))
        self.write("cut.xml", "<opencv_storage><cascade>")
        self.write("p.yaml", "")

    def assert_refused(self, command: str, parts: list[str]) -> None:
        self.write("out.jsonl", "earlier")
        before = {path: path.read_bytes() for path in self.folder.iterdir()}
        result = self.haarness(*command.split(), "-o", "out.jsonl", status=2)
        self.assert_one_message(result, *parts)
        self.assertEqual({path: path.read_bytes() for path in self.folder.iterdir()}, before)

    def test_bad_file_is_refused_with_place_and_cause(self) -> None:
        for yaml, *parts in BAD_FILES:
            with self.subTest(yaml[:80]):
                self.write("p.yaml", yaml)
                self.assert_refused("run p.yaml in.pgm", parts)

    def test_bad_argument_is_refused(self) -> None:
        for command, *parts in BAD_ARGUMENTS:
            with self.subTest(command):
                self.assert_refused(command, parts)

    def test_line_ends_and_encodings_change_nothing(self) -> None:
        yaml = "# niveaux\nstages:\n  - histogram:\n      name: été\n      bins: 4\n"
        windows = yaml.replace("\n", "\r\n")
        outputs = set()
        forms = [windows.encode("utf-8-sig"), windows.encode("utf-16")]
        for encoded in (yaml.encode(), yaml.replace("\n", "\r").encode(), *forms):
            result = self.haarness("run", self.write("p.yaml", encoded), "in.pgm")
            self.assertEqual(len(result.records[0]["été"]), 4)
            outputs.add(result.stdout)
        self.assertEqual(len(outputs), 1)

    def test_paths_in_a_file_start_from_it_and_arguments_from_the_working_folder(self) -> None:
        self.write(
            "job/p.yaml", "source: ../in.pgm\nstages: [gray: {save: a.pgm}]\noutputs: [a.jsonl]"
        )
        self.haarness("run", "job/p.yaml")
        self.assertIn(b'"source":"../in.pgm"', self.read("job/a.jsonl"))
        self.assertEqual(self.read("job/a.pgm"), self.read("in.pgm"))
        self.haarness(
            "run", "job/p.yaml", "in.pgm", "--set", "gray.save=[b] #1.pgm", "-o", "b.jsonl"
        )
        self.assertIn(b'"source":"in.pgm"', self.read("b.jsonl"))
        self.assertEqual(self.read("[b] #1.pgm"), self.read("in.pgm"))

    def test_alias_repeats_options(self) -> None:
        stages = "histogram: {bins: &n 8}, histogram: {name: again, bins: *n}"
        self.assertEqual(len(self.run_stages(stages, "in.pgm").records[0]["again"]), 8)

    def test_folder_does_not_hide_a_bundled_pipeline(self) -> None:
        (self.folder / "levels").mkdir()
        self.assertIn("stats", self.haarness("run", "levels", "in.pgm").records[0])
