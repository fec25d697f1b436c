"""Remakes the manual's pictures from the demo: `.venv/bin/python scripts/pictures.py`. Needs chromium and pdftoppm."""

import email
import email.policy
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageChops

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"
MARGIN = 20
CHROMIUM = (
    "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --hide-scrollbars --window-size=700,3000"
)


def run_demo(scratch: Path) -> None:
    folders = {name: str(scratch / name) for name in ("HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "SEATMETER_HOME")}
    inherited = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    demo = [sys.executable, "-m", "seatmeter", "--now", "2026-12-23T12:00", "demo", "--out", str(scratch)]
    subprocess.run(demo, env=inherited | folders | {"TZ": "UTC"}, check=True)


def draw_mail(scratch: Path) -> None:
    mail = email.message_from_bytes((scratch / "digest.eml").read_bytes(), policy=email.policy.default)
    page = scratch / "mail.html"
    page.write_text(mail.get_body(["html"]).get_content(), "utf-8-sig")
    options = [f"--user-data-dir={scratch / 'chromium'}", f"--screenshot={scratch / 'mail.png'}"]
    if os.geteuid() == 0:
        options.append("--no-sandbox")  # Chromium refuses to start as root with its sandbox on.
    subprocess.run([*CHROMIUM.split(), *options, page.as_uri()], check=True)


def draw_pages(scratch: Path) -> None:
    without_footers = ["pdftoppm", "-png", "-r", "96", "-H", "1060", "-l", "3"]
    subprocess.run([*without_footers, scratch / "report.pdf", scratch / "page"], check=True)


def save_small(picture: Path) -> None:
    """Cuts off the empty margins, and keeps few colours."""
    image = Image.open(picture).convert("RGB")
    background = Image.new("RGB", image.size, image.getpixel((0, 0)))
    left, top, right, bottom = ImageChops.difference(image, background).getbbox()
    box = max(left - MARGIN, 0), max(top - MARGIN, 0), min(right + MARGIN, image.width), bottom + MARGIN
    image.crop(box).quantize(64, Image.Quantize.MAXCOVERAGE).save(PICTURES / picture.name, optimize=True)


def main() -> None:
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        run_demo(scratch)
        draw_mail(scratch)
        draw_pages(scratch)
        for old in PICTURES.glob("*.png"):
            old.unlink()
        for picture in scratch.glob("*.png"):
            save_small(picture)


if __name__ == "__main__":
    main()
