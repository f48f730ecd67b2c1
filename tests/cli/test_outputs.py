"""Writing results, and stopping."""

import contextlib
import os
import pty
import signal
import subprocess
import time

from support import TIMEOUT_SECONDS, Image, ProgramTest, noise_clip, parse_records, pgm

PIPE = subprocess.PIPE


class OutputsTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.clip = self.write("in.y4m", noise_clip(5))

    def start(self, *arguments: str, stderr: int = PIPE) -> subprocess.Popen[bytes]:
        command = [str(self.program), "run", "levels", *arguments]
        process = subprocess.Popen(command, cwd=self.folder, stdin=PIPE, stdout=PIPE, stderr=stderr)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def test_every_output_gets_every_record(self) -> None:
        self.write("a.jsonl", "longer than the results " * 1000)
        result = self.haarness("run", "levels", "-o", "a.jsonl", "in.y4m", "-o", "-")
        self.assertEqual([record["frame"] for record in result.records], list(range(5)))
        self.assertEqual(self.read("a.jsonl"), result.stdout)
        self.assertIn("5 frames from 1 input", result.stderr)

    def test_input_is_never_overwritten_under_another_name(self) -> None:
        (self.folder / "soft.jsonl").symlink_to(self.clip)
        (self.folder / "hard.jsonl").hardlink_to(self.clip)
        for link in ("soft.jsonl", "hard.jsonl"):
            result = self.haarness("run", "levels", "in.y4m", "-o", link, status=2)
            self.assert_one_message(result, "is also an input")
        self.assertEqual(self.read("in.y4m"), noise_clip(5))

    def test_pipeline_and_cascade_are_never_overwritten(self) -> None:
        cascade = (
            "<opencv_storage><c><size>4 4</size><stages><_><stage_threshold>0</stage_threshold>"
            "<trees><_><_><feature><rects><_>0 0 2 2 1</_></rects></feature>"
            "<threshold>0</threshold><left_val>0</left_val><right_val>1</right_val>"
            "</_></_></trees></_></stages></c></opencv_storage>"
        )
        self.write("c.xml", cascade)
        for name in ("p.yaml", "c.xml"):
            (self.folder / f"{name}.jsonl").symlink_to(name)
            arguments = ("in.y4m", "-o", f"{name}.jsonl")
            result = self.run_stages("detect: {cascade: c.xml}", *arguments, status=2)
            self.assert_one_message(result, "is also an input")
        self.assertEqual(self.read("c.xml").decode(), cascade)

    def test_folder_as_an_output_leaves_the_others_untouched(self) -> None:
        self.write("kept.jsonl", "earlier")
        (self.folder / "folder.jsonl").mkdir()
        outputs = ("-o", "kept.jsonl", "-o", "folder.jsonl")
        result = self.haarness("run", "levels", "in.y4m", *outputs, status=2)
        self.assert_one_message(result, "folder.jsonl is a folder")
        self.assertEqual(self.read("kept.jsonl"), b"earlier")

    def test_save_of_a_later_frame_spares_an_input(self) -> None:
        self.write("in-000003.pgm", pgm(1, 1, b"a"))
        stages = "gray: {save: $source-$frame.pgm}"
        result = self.run_stages(stages, "in.y4m", "in-000003.pgm", status=1)
        self.assertIn("is also an input", result.stderr)
        self.assertEqual(self.read("in-000003.pgm"), pgm(1, 1, b"a"))

    def test_frames_bound_for_one_path_are_an_error(self) -> None:
        self.assertIn("$frame", self.run_stages("gray: {save: a.pgm}", "in.y4m", status=2).stderr)
        self.assertFalse((self.folder / "a.pgm").exists())
        # A pipe does not tell its length, so the first frame is written, and then kept.
        self.haarness("run", "p.yaml", "-", stdin=pgm(1, 1, b"a") + pgm(1, 1, b"b"), status=1)
        self.assertEqual(Image.from_pgm(self.read("a.pgm")).pixels, b"a")

    def test_inputs_bound_for_one_path_need_their_names_in_it(self) -> None:
        inputs = [self.write(name, pgm(1, 1, b"a")) for name in ("$frame.pgm", "...pgm")]
        self.run_stages("gray: {save: out/$frame.pgm}", *inputs, status=2)
        self.run_stages("gray: {name: ../up, save: out/$source/$table$$.pgm}", *inputs)
        saved = {str(path.relative_to(self.folder)) for path in self.folder.glob("out/*/*")}
        self.assertEqual(saved, {"out/$frame/.._up$.pgm", "out/__/.._up$.pgm"})

    def test_full_disk_is_an_error(self) -> None:
        result = self.haarness("run", "levels", "in.y4m", "-o", "/dev/full", status=1)
        self.assertIn("/dev/full: No space left", result.stderr)

    def test_closed_pipe_ends_the_run_quietly(self) -> None:
        process = self.start("-")
        assert process.stdin and process.stdout and process.stderr
        process.stdout.close()
        process.stdin.write(noise_clip(1))
        process.stdin.flush()
        self.assertEqual(process.wait(TIMEOUT_SECONDS), 0)
        self.assertRegex(process.stderr.read(), rb"\Ahaarness: running [^\n]*\n\Z")

    def test_signal_stops_a_waiting_run_with_whole_records(self) -> None:
        for number, status in ((signal.SIGINT, 130), (signal.SIGTERM, 143)):
            process = self.start("-", "-o", "out.jsonl", "-o", "-")
            assert process.stdin and process.stdout
            process.stdin.write(noise_clip(4)[:-10])
            process.stdin.flush()
            for _ in range(3):
                process.stdout.readline()
            process.send_signal(number)
            self.assertEqual(process.wait(TIMEOUT_SECONDS), status)
            self.assertEqual(len(parse_records(self.read("out.jsonl"))), 3)

    def test_later_signal_ends_a_run_whose_reader_has_stalled(self) -> None:
        os.mkfifo(self.folder / "unread")
        process = self.start("in.y4m", "-o", "first.jsonl", "-o", "unread")
        while not (self.folder / "first.jsonl").exists() and process.poll() is None:
            time.sleep(0.01)
        for _ in range(TIMEOUT_SECONDS):
            process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(1)
        self.assertEqual(process.returncode, 143)

    def test_progress_is_drawn_only_on_a_terminal(self) -> None:
        self.assertNotIn("left", self.haarness("run", "levels", "in.y4m").stderr)
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        self.start("in.y4m", stderr=terminal).communicate(timeout=TIMEOUT_SECONDS)
        os.write(terminal, b"\0")
        shown = b""
        while not shown.endswith(b"\0"):
            shown += os.read(screen, 4096)
        self.assertRegex(shown, rb"\[#### +\]  20%  1 frame  [\d.]+ frames/s  \d+:\d\d left\r")
