"""Placement, failing backends, broken plugins, and the commands that look at them."""

from support import BUILD, ProgramTest, Result, needs_ffmpeg, noise_clip, pgm

STAGES = "equalize, histogram, resize: {scale: 0.5}, histogram: {name: small}, stats"


class PlacementTest(ProgramTest):
    plugins = ("reference", "counting")

    def setUp(self) -> None:
        super().setUp()
        self.write("in.y4m", noise_clip(20))
        self.expected = self.run_on("reference").stdout

    def run_on(self, backend: str, *settings: str, status: int = 0) -> Result:
        options = [f"--set=backend.{setting}" for setting in settings]
        return self.run_stages(STAGES, "in.y4m", "--backend", backend, *options, status=status)

    def test_list_gives_each_op_to_the_first_backend_that_has_it(self) -> None:
        for slots in (1, 3, 8):
            result = self.run_on("counting,reference", f"slots={slots}")
            self.assertEqual(result.stdout, self.expected)
            self.assertRegex(
                result.stderr,
                r"equalize, resize, stats on reference \(.*\); histogram, small on counting",
            )
        self.assertNotIn("counting", self.run_on("reference,counting").stderr)

    def test_earlier_frames_are_right_with_several_in_flight(self) -> None:
        stages = "histogram: {against: previous}, stats: {against: previous}"
        stages += ", stats: {name: drift, against: first}"
        for more in ("", ", equalize, stats: {name: flat, against: previous}"):
            run = (stages + more, "in.y4m", "in.y4m", "--backend")
            expected = self.run_stages(*run, "reference").stdout
            result = self.run_stages(*run, "counting,reference", "--set=backend.slots=5")
            self.assertEqual(result.stdout, expected)

    def test_backend_named_alone_runs_everything_or_fails(self) -> None:
        self.assert_one_message(self.run_on("counting", status=1), "counting declines equalize")
        for fault, cause in (("absent", "no device"), ("open", "broke"), ("plan", "broke")):
            setting = f"--set=backend.fault={fault}"
            result = self.run_stages("histogram", "in.y4m", "--backend=counting", setting, status=1)
            self.assert_one_message(result, "counting:", cause)

    def test_next_backend_takes_over_and_says_so(self) -> None:
        for backend in ("auto", "counting,reference"):
            for fault in ("open", "plan"):
                result = self.run_on(backend, f"fault={fault}")
                self.assertEqual(result.stdout, self.expected)
                self.assertIn(f"skipping counting: the device broke in {fault}", result.stderr)

    def test_absent_device_is_news_only_if_it_was_asked_for(self) -> None:
        self.assertNotIn("counting", self.run_on("auto").stderr)
        self.assertIn("no device", self.run_on("auto", "fault=absent").stderr)
        self.assertIn("no device", self.run_on("counting,reference", "fault=absent").stderr)

    def test_failure_in_mid_run_keeps_every_earlier_record(self) -> None:
        for fault in ("submit", "wait"):
            for slots in (1, 4):
                settings = (f"fault={fault}", "at_frame=7", f"slots={slots}")
                result = self.run_on("counting,reference", *settings, status=1)
                self.assertEqual(result.stdout.splitlines(), self.expected.splitlines()[:7])
                self.assertIn(f"counting: the device broke in {fault}", result.stderr)

    def test_backend_left_out_of_the_build_is_unavailable_not_unknown(self) -> None:
        (self.plugin_folder / "haarness-quantum.absent").write_text("no compiler\n")
        self.assert_one_message(self.run_on("quantum", status=1), "left out", "no compiler")
        self.assertEqual(self.run_on("quantum,reference").stdout, self.expected)
        self.assertNotIn("quantum", self.run_on("auto").stderr)

    def test_check_tells_a_sound_device_from_a_wrong_one(self) -> None:
        report = self.haarness("check", status=1).stdout.decode()
        sound, wrong = report.split("counting: miscounting")
        self.assertRegex(sound, r"histogram +\d+ cases  same")
        self.assertRegex(sound, r"resize +\d+ cases  declined")
        self.assertRegex(wrong, r"histogram +\d+ cases  DIFFERENT")
        self.assertIn("2 devices checked; 1 failed", wrong)

    def test_bench_compares_results(self) -> None:
        self.write("p.yaml", "stages: [gray, histogram]")
        command = ("bench", "p.yaml", "in.y4m", "--seconds", "0.01")
        table = self.haarness(*command).stdout.decode()
        for backend in self.plugins:
            self.assertRegex(table, backend + r"( +[\d.]+){4}  (baseline|identical)")
        wrong = self.haarness(*command, "--set", "backend.fault=wrong", status=1)
        self.assertRegex(wrong.stdout, rb"DIFFERENT from \w+ at frame 0")
        broken = self.haarness(*command, "--set", "backend.fault=wait", status=1)
        self.assertIn("the device broke in wait", broken.stderr)


class RankingTest(ProgramTest):
    plugins = ("openmp", "counting")

    def test_auto_weighs_start_up_against_the_length_of_the_input(self) -> None:
        options = ("--threads=1", "--set=backend.fault=none", "--set=backend.start_ms=1")
        for frames, backend in ((1, "openmp"), (2000, "counting")):
            self.write("in.y4m", noise_clip(frames))
            result = self.run_stages("resize: {size: 300}, histogram", "in.y4m", *options)
            self.assertIn(f"histogram on {backend}", result.stderr)

    def test_many_photos_do_not_repay_a_start_that_one_does_not(self) -> None:
        options = ("--threads=1", "--set=backend.fault=none", "--set=backend.start_ms=1")
        for index in range(400):
            self.write(f"photos/{index}.pgm", pgm(2, 2, b"abcd"))
        result = self.run_stages("resize: {size: 300}, histogram", "photos", *options)
        self.assertIn("histogram on openmp", result.stderr)


class LoadingTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("in.y4m", noise_clip(1))

    def test_bad_plugins_are_listed_with_the_reason_and_skipped(self) -> None:
        self.write("extra/haarness-garbage.so", "not a library" * 100)
        search = ("--plugin-path", "extra", "--plugin-path", BUILD / "lib" / "test-plugins")
        listing = self.haarness("plugins", *search).stdout.decode()
        self.assertRegex(listing, r"future\n  unavailable .*ABI version 2")
        self.assertRegex(listing, r"hollow\n  unavailable .*incomplete")
        self.assertRegex(listing, r"garbage\n  unavailable .*cannot load")
        self.assertRegex(listing, r"option +slots \(1 to 16\)(.|\n)*device +sound \[fault=none\]")
        result = self.haarness("run", "levels", "in.y4m", *search)
        self.assertEqual(len(result.records), 1)
        self.assertIn("skipping future", result.stderr)
        self.haarness("run", "levels", "in.y4m", "--backend", "future", *search, status=1)

    def test_working_folder_is_not_searched(self) -> None:
        self.write("haarness-planted.so", "")
        self.assertNotIn(b"planted", self.haarness("plugins", HAARNESS_PLUGIN_PATH=":").stdout)
        self.assertIn(b"planted", self.haarness("plugins", HAARNESS_PLUGIN_PATH=".").stdout)

    @needs_ffmpeg
    def test_decoder_is_not_loaded_for_y4m(self) -> None:
        loaded = self.haarness("run", "levels", "in.y4m", LD_DEBUG="files").stderr
        self.assertIn("haarness-reference.so", loaded)
        self.assertNotIn("haarness-ffmpeg.so", loaded)

    def test_threads_reach_the_backends_that_have_them(self) -> None:
        run = ("run", "levels", "in.y4m", "--threads", "3", "--backend")
        self.assertIn("3 threads", self.haarness(*run, "openmp").stderr)
        self.assertIn("on reference", self.haarness(*run, "reference").stderr)
