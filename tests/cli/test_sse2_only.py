"""The program and its CPU backends run on a processor that has nothing after SSE2."""

import platform
import shutil
import subprocess
import unittest

from support import CLIP, TIMEOUT_SECONDS, ProgramTest, ffmpeg

EMULATOR = ("qemu-x86_64", "-cpu", "qemu64,-sse3,-cx16,-lahf-lm")
# Every op, and cascades with stumps, trees, tilted features and LBP.
PIPELINE = """
stages:
  - histogram
  - stats
  - integral: {tables: [sum, squares, tilted], save: $table-$frame.npy}
  - resize: {scale: 0.9}
  - equalize
  - detect: {name: stumps, cascade: haarcascade_frontalface_alt, min_neighbors: 0}
  - detect: {name: trees, cascade: haarcascade_eye_tree_eyeglasses, min_neighbors: 0}
  - detect: {name: lbp, cascade: lbpcascade_frontalface, min_neighbors: 0}
"""


@unittest.skipUnless(platform.machine() == "x86_64", "this is not an x86-64 build")
@unittest.skipUnless(shutil.which(EMULATOR[0]), "qemu-user is not installed")
class Sse2OnlyTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("p.yaml", PIPELINE)
        ffmpeg("-i", CLIP, "-frames:v", "1", "-vf", "crop=200:180:180:50", self.folder / "in.y4m")

    def emulate(self, *options: str) -> subprocess.CompletedProcess[bytes]:
        command = [*EMULATOR, str(self.program), "run", "p.yaml", "in.y4m", *options]
        return subprocess.run(
            command, cwd=self.folder, capture_output=True, timeout=TIMEOUT_SECONDS
        )

    def take_tables(self) -> dict[str, bytes]:
        tables = {path.name: path.read_bytes() for path in self.folder.glob("*.npy")}
        for name in tables:
            (self.folder / name).unlink()
        return tables

    def test_results_equal_reference(self) -> None:
        expected = self.haarness("run", "p.yaml", "in.y4m", "--backend", "reference")
        tables = self.take_tables()
        self.assertEqual(len(tables), 3)
        self.assertTrue(expected.records[0]["stumps"] and expected.records[0]["lbp"])
        for backend in ("sse2", "openmp"):
            with self.subTest(backend):
                done = self.emulate("--backend", backend, "--threads", "2")
                self.assertEqual(done.returncode, 0, done.stderr)
                self.assertEqual(done.stdout, expected.stdout)
                self.assertTrue(self.take_tables() == tables)

    def test_missing_instruction_set_is_reported(self) -> None:
        done = self.emulate("--backend", "openmp", "--set", "backend.isa=avx2")
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn(b"avx2", done.stderr.lower())
