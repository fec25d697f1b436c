import email
import email.policy
import json
import subprocess

import pytest


def test_the_demo_tells_its_story_in_five_pages_and_leaves_the_users_own_data_alone(demo):
    report = json.loads((demo.out / "report.json").read_text())
    mail = email.message_from_bytes((demo.out / "digest.eml").read_bytes(), policy=email.policy.default)
    pages = subprocess.run(["pdftotext", demo.out / "report.pdf", "-"], capture_output=True, text=True).stdout
    assert str(demo.out / "report.pdf") in demo.printed and not (demo.folder / "home" / "postgres").exists()
    assert mail["Subject"].endswith("contexts got shorter") and report["total"]["steps"] > report["previous"]["steps"]
    assert (len(report["seats"]), len(report["machines"]), len(report["trend"])) == (8, 3, 8)
    assert "cheaper since" in " ".join(mail.get_body(["plain"]).get_content().split())
    assert report["allowance"][0]["used_percent"] > 0 and pages.count("\f") <= 5
    assert len(mail.get_body(["html"]).get_content().encode()) < 80_000
    [change], compared = report["changes"], json.loads(demo.run("compare", "--format", "json"))
    assert set(change) == set(compared) - {"seats"} | {"headline", "is_last"}
    assert (change["verdict"], change["bridge"]) == ("cheaper", pytest.approx(compared["bridge"]))

    demo.run("report", "--week", "2026-11-18", "--out", demo.folder / "early")
    early = json.loads((demo.folder / "early" / "report.json").read_text())
    assert (early["findings"][0]["kind"], early["findings"][0]["seat"]) == ("context", "coordinator")
    text = subprocess.run(["pdftotext", demo.folder / "early" / "report.pdf", "-"], capture_output=True, text=True)
    assert "Would lower effort help?" in text.stdout
