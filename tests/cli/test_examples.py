"""The bundled pipelines, and the examples in the README and the reference page, all run."""

import os
import re
import subprocess

from support import CLIP, PROJECT, TIMEOUT_SECONDS, ProgramTest, needs_ffmpeg

PAGES = [PROJECT / page for page in ("README.md", "docs/configuration.md", "docs/ops.md")]


def blocks(language: str) -> list[str]:
    text = "".join(page.read_text() for page in PAGES)
    return re.findall(f"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


@needs_ffmpeg
class ExamplesTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "clip.mp4").symlink_to(CLIP)
        (self.folder / "data").symlink_to(CLIP.parent)
        (self.folder / "build").symlink_to(self.program.parents[1])

    def test_each_bundled_pipeline_runs(self) -> None:
        names = [path.stem for path in (PROJECT / "configs").glob("*.yaml")]
        records = {name: self.haarness("run", name, "clip.mp4").records for name in names}
        self.assertEqual({len(results) for results in records.values()}, {50})
        self.assertTrue(all(record["faces"] for record in records["faces"]))

    def test_yaml_examples_run(self) -> None:
        self.assertTrue(blocks("yaml"))
        for example in blocks("yaml"):
            with self.subTest(example):
                result = self.haarness("run", self.write("example.yaml", example), "clip.mp4")
                self.assertIn("50 frames", result.stderr)

    def test_commands_on_the_sample_clip_run(self) -> None:
        lines = [line for block in blocks("sh") for line in block.splitlines()]
        commands = [line for line in lines if re.search(r"(clip|astronaut)\.mp4", line)]
        self.assertTrue(commands)
        variables = os.environ | {"PATH": f"{self.program.parent}:{os.environ['PATH']}"}
        for command in commands:
            with self.subTest(command):
                done = subprocess.run(
                    ["bash", "-o", "pipefail", "-c", command],
                    cwd=self.folder,
                    env=variables,
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    timeout=TIMEOUT_SECONDS,
                )
                self.assertEqual(done.returncode, 0, done.stderr)

    def test_record_in_the_readme_is_the_demos_first(self) -> None:
        first = self.haarness("run", "faces", "data/astronaut.mp4").stdout.splitlines()[0]
        self.assertEqual(re.sub(r"\s", "", blocks("json")[0]), first.decode())
