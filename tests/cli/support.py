"""Runs the built program in a scratch folder, and makes small inputs for it."""

import json
import os
import random
import shutil
import struct
import subprocess
import tempfile
import unittest
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("HAARNESS_BUILD_DIR", PROJECT / "build"))
MEDIA = Path(os.environ.get("HAARNESS_MEDIA_DIR", PROJECT.parent / "shared" / "media"))
CLIP = PROJECT / "data" / "astronaut.mp4"
# Only a program that hangs meets this.
TIMEOUT_SECONDS = 300

Argument = str | Path
Record = dict[str, Any]


def plugin_file(name: str) -> Path | None:
    return next((BUILD / "lib").glob(f"*/haarness-{name}.so"), None)


needs_ffmpeg = unittest.skipUnless(plugin_file("ffmpeg"), "the ffmpeg plugin was not built")


def ffmpeg(*arguments: Argument) -> bytes:
    command = ["ffmpeg", "-nostdin", "-v", "error", "-y", *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def noise(count: int, seed: int = 1) -> bytes:
    return random.Random(seed).randbytes(count)


def pgm(width: int, height: int, pixels: bytes) -> bytes:
    return b"P5\n%d %d\n255\n" % (width, height) + pixels


def y4m(width: int, height: int, frames: Sequence[bytes], tags: str = "F25:1 Cmono") -> bytes:
    header = f"YUV4MPEG2 W{width} H{height} {tags}\n".encode()
    return header + b"".join(b"FRAME\n" + frame for frame in frames)


def npy(kind: str, shape: tuple[int, ...], values: Sequence[float], fortran: bool = False) -> bytes:
    """`kind` is NumPy's name for the type, such as <f4."""
    header = f"{{'descr': '{kind}', 'fortran_order': {fortran}, 'shape': {shape}, }}\n".encode()
    code = {"b1": "B", "u1": "B", "u2": "H", "i4": "i", "f4": "f", "f8": "d"}[kind[1:]]
    data = struct.pack(f"{kind[0].replace('|', '<')}{len(values)}{code}", *values)
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header + data


def noise_clip(frames: int) -> bytes:
    return y4m(32, 24, [noise(32 * 24, seed) for seed in range(frames)])


def parse_records(lines: bytes) -> list[Record]:
    return [json.loads(line) for line in lines.decode().splitlines()]


@dataclass
class Image:
    width: int
    height: int
    pixels: bytes

    @staticmethod
    def from_pgm(data: bytes) -> "Image":
        _, size, _, pixels = data.split(b"\n", 3)
        width, height = map(int, size.split())
        return Image(width, height, pixels)


@dataclass
class Result:
    status: int
    stdout: bytes
    stderr: str

    @property
    def records(self) -> list[Record]:
        return parse_records(self.stdout)


class ProgramTest(unittest.TestCase):
    """Each test gets a copy of the program that sees only the plugins named in `plugins`."""

    plugins: Sequence[str] = ("reference", "sse2", "openmp", "ffmpeg")

    def setUp(self) -> None:
        scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.folder = scratch / "work"
        self.program = scratch / "bin" / "haarness"
        self.plugin_folder = scratch / "lib" / "haarness"
        for folder in (self.folder, self.program.parent, self.plugin_folder):
            folder.mkdir(parents=True)
        shutil.copy(BUILD / "bin" / "haarness", self.program)
        (scratch / "share").symlink_to(BUILD / "share")
        for name in self.plugins:
            if file := plugin_file(name):
                (self.plugin_folder / file.name).symlink_to(file)

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def haarness(
        self, *arguments: Argument, status: int | None = 0, stdin: bytes = b"", **variables: str
    ) -> Result:
        """Runs the program, and checks its exit status unless that is None."""
        done = subprocess.run(
            [self.program, *arguments],
            cwd=self.folder,
            env=os.environ | variables,
            input=stdin,
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
        )
        result = Result(done.returncode, done.stdout, done.stderr.decode(errors="replace"))
        if status is not None:
            self.assertEqual(result.status, status, result.stderr)
        return result

    def run_stages(self, stages: str, *arguments: Argument, status: int = 0) -> Result:
        self.write("p.yaml", f"stages: [{stages}]\n")
        return self.haarness("run", "p.yaml", *arguments, status=status)

    def first_image(self, source: Argument) -> Image:
        self.run_stages("gray: {save: first/$frame.pgm}", "--", source)
        return Image.from_pgm(self.read("first/000000.pgm"))

    def assert_one_message(self, result: Result, *parts: str) -> None:
        self.assertEqual(len(result.stderr.splitlines()), 1, result.stderr)
        for part in parts:
            self.assertIn(part, result.stderr)
