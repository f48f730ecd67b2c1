"""Files as people really have them, made by make-awkward-media.sh, beside the media folder."""

import subprocess
import tempfile
import unittest
from pathlib import Path
from statistics import mean

from support import CLIP, MEDIA, ProgramTest, Record, Result, ffmpeg, needs_ffmpeg

MAKER = MEDIA.parent / "make-awkward-media.sh"
# Each frame's size and time, and a thumbnail of its gray levels.
STAGES = "stats, resize: {size: [16, 12], save: thumbnails/$frame.pgm}"
TIMES = [n / 25 for n in range(50)]

SAME_AS_THE_CLIP = [
    *(f"rotate_{angle}.mp4" for angle in (90, 180, 270)),
    "anamorphic.mp4",
    "no_timestamps.h264",
    "range_full.mp4",
    "range_full_tag_only.mkv",
    "hevc_10bit.mp4",
    "hevc_10bit_full.mp4",
    "cover_first.mp4",
    "pcm_audio.mov",
    "vidéo 顔 🎥.mp4",
    "100% real %d.mp4",
    "cam1:12.30.mp4",
    '-dash "quoted".mp4',
]
SAME_AS_ITS_FIRST_FRAME = [
    *(f"exif_{tag}.jpg" for tag in (3, 6, 8)),
    "ref.png",
    "gray16.png",
    "rgb48.png",
    "alpha.png",
    "palette.png",
    "my%20photo.png",
    "shot%03d.png",
    "IMG_0001.jpg",
]


@needs_ffmpeg
@unittest.skipUnless(MAKER.exists(), f"there is no {MAKER}; set HAARNESS_MEDIA_DIR")
class AwkwardMediaTest(ProgramTest):
    media: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.media = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        subprocess.run(["bash", MAKER, CLIP, cls.media], check=True)

    def setUp(self) -> None:
        super().setUp()
        for file in self.media.iterdir():
            (self.folder / file.name).symlink_to(file)
        self.reference = [self.thumbnail(record) for record in self.decode("ref.mp4").records]

    def decode(self, name: str, status: int = 0) -> Result:
        return self.run_stages(STAGES, "--", name, status=status)

    def thumbnail(self, record: Record) -> bytes:
        return self.read(f"thumbnails/{record['frame']:06}.pgm")[-16 * 12 :]

    def assert_shows(self, records: list[Record], frames: list[int], start: float = 0) -> None:
        """The records are those frames of the clip, at their times after `start`."""
        self.assertEqual([round(r["time"] - start, 5) for r in records], [TIMES[n] for n in frames])
        for record, frame in zip(records, frames, strict=True):
            pairs = zip(self.thumbnail(record), self.reference[frame], strict=True)
            errors = [a - b for a, b in pairs]
            self.assertLess(abs(mean(errors)), 2, record["frame"])
            self.assertLess(mean(map(abs, errors)), 4, record["frame"])

    def test_same_picture_however_it_is_stored(self) -> None:
        for names, count in ((SAME_AS_THE_CLIP, 50), (SAME_AS_ITS_FIRST_FRAME, 1)):
            for name in names:
                with self.subTest(name):
                    records = self.decode(name).records
                    self.assert_shows(records, list(range(count)))
                    shown = {(r["source"], r["width"], r["height"]) for r in records}
                    self.assertEqual(shown, {(name, 640, 480)})

    def test_luma_is_the_files_own_whatever_its_colour_matrix(self) -> None:
        ffmpeg("-i", self.folder / "bt709.mp4", "-frames:v", "1", self.folder / "raw.y4m")
        self.assertEqual(self.first_image("bt709.mp4"), self.first_image("raw.y4m"))

    def test_each_frame_states_its_own_size(self) -> None:
        for name, widths in {
            "odd_639x479.mkv": [639] * 50,
            "resolution_change.ts": [640] * 25 + [320] * 15 + [800] * 10,
        }.items():
            records = self.decode(name).records
            self.assertEqual([record["width"] for record in records], widths)
            self.assert_shows(records, list(range(50)))

    def test_times_are_the_files_own(self) -> None:
        self.assert_shows(self.decode("vfr.mp4").records, [*range(25), 25, 30, 35, 40, 45, 49])
        self.assert_shows(self.decode("video_starts_late.mkv").records, list(range(50)), 0.5)
        # In these two, the audio's first packet comes a little before the video.
        for name in ("start_offset.ts", "thumbnail_track_first.mkv"):
            records = self.decode(name).records
            self.assertLess(records[0]["time"], 0.04)
            self.assert_shows(records, list(range(50)), records[0]["time"])

    def test_black_is_zero_in_either_range(self) -> None:
        for name in ("black_and_cuts_limited.mp4", "black_and_cuts_full.mp4"):
            black = [r["frame"] for r in self.decode(name).records if r["stats"]["mean"] < 0.5]
            self.assertEqual(black, list(range(15, 25)))

    def test_truncated_file_gives_its_frames_and_says_so(self) -> None:
        result = self.decode("truncated_faststart.mp4", status=3)
        self.assertIn(f"ended early: {len(result.records)} of 50", result.stderr)
        self.assert_shows(result.records[:5], list(range(5)))
        self.assertIn("cut short", self.decode("truncated.ts", status=3).stderr)

    def test_file_without_a_film_gives_the_cause(self) -> None:
        for name, cause in {
            "truncated_no_moov.mp4": "moov atom not found",
            "empty.mp4": "empty",
            "audio_only.m4a": "no video stream",
            "audio_with_cover.mp3": "no video stream (only cover art)",
        }.items():
            self.assert_one_message(self.decode(name, status=1), name, cause)
