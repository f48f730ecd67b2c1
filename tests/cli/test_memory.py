"""Peak memory is modest, and does not grow with the length of the video."""

import os
import subprocess
import unittest

from support import MEDIA, ProgramTest, ffmpeg, needs_ffmpeg

CROWD = MEDIA / "videos" / "crowd_1080p.mp4"


@needs_ffmpeg
@unittest.skipUnless(CROWD.exists(), f"there is no {CROWD}; set HAARNESS_MEDIA_DIR")
class MemoryTest(ProgramTest):
    def peak_megabytes(self, frames: int, *options: str) -> float:
        clip = self.folder / "in.mp4"
        ffmpeg(
            "-stream_loop", "-1", "-i", CROWD, "-an", "-c", "copy", "-frames:v", str(frames), clip
        )
        command = [str(self.program), "run", "faces", str(clip), "--threads", "2", *options]
        with subprocess.Popen([*command, "-o", "/dev/null"]) as process:
            _, status, usage = os.wait4(process.pid, 0)
        self.assertEqual(status, 0)
        return usage.ru_maxrss * 1024 / 1e6

    def test_full_search_of_1080p_takes_under_250_megabytes(self) -> None:
        self.assertLess(self.peak_megabytes(16), 250)

    def test_longer_video_takes_no_more(self) -> None:
        short, long = (self.peak_megabytes(n, "--set=faces.min_size=200") for n in (50, 400))
        # How full the queues get depends on timing, and is worth a few frames of 2 MB.
        self.assertLess(long, short + 25)
