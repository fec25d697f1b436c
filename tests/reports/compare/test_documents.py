import email
import email.policy
import json
import re
import subprocess

from tests.mailing import Post
from tests.mailserver import mail_server
from tests.reports.compare.weeks import A_WEEK_LATER, AT, work

TEXT = "<b>fresh</b> & {{ 7*7 }} =?utf-8?q?x?="


def pdf_text(path):
    return " ".join(subprocess.check_output(["pdftotext", path, "-"], text=True).split())


def bodies(message):
    return [" ".join(message.get_body((kind,)).get_content().split()) for kind in ("plain", "html")]


def changed(team):
    for seat in ("builder", "tester"):
        work(team, -1, seat)
    work(team, 0, "builder", tasks=12, context=50_000)
    work(team, 0, "tester")
    team.run("sync", now=A_WEEK_LATER)
    team.run("change", "add", TEXT, "--at", AT, "--seat", "builder", now=AT)


def test_pdf_mail_and_json_say_the_same_and_a_changes_text_stays_text(team, tmp_path):
    changed(team)
    with mail_server(tmp_path, tls=None) as mailbox:
        post = Post(team, mailbox)
        post.settings(to=["team@example.com", "gone@example.com"])
        mailbox.replies["gone@example.com"] = "550 No such user"
        arguments = "compare", "--format", "json", "--out", tmp_path / "out", "--send"
        sentence = json.loads(team.run(*arguments, now=A_WEEK_LATER, status=3).out)["sentence"]
    [message] = post.messages
    plain, html = bodies(message)
    document = pdf_text(tmp_path / "out" / "compare.pdf")

    assert message["Subject"].startswith("Cheaper since: “<b>fresh</b> & {{ 7*7 }} =")
    assert all(
        sentence in text and "less history per step (from 100k to 50k tokens" in text
        for text in (plain, html, document)
    )
    assert TEXT in plain and "<b>fresh</b> & {{ 7*7 }}" in document and "<b>fresh" not in html
    assert [part.get_filename() for part in message.iter_attachments()] == ["compare.pdf"]


def test_the_monday_mail_gives_one_change_in_a_sentence_and_names_the_other(team, tmp_path):
    changed(team)
    team.run("change", "add", "a new linter", "--at", "2026-12-20", now="2026-12-20")
    team.run("report", "--out", tmp_path / "out", now=A_WEEK_LATER)
    digest = (tmp_path / "out" / "digest.eml").read_bytes()
    plain, html = bodies(email.message_from_bytes(digest, policy=email.policy.default))

    document = pdf_text(tmp_path / "out" / "report.pdf")
    [figure] = re.findall(r"each working step cost \d+% less \(.*?\)", document)
    assert f"{figure}, and there were 50% more of them." in document
    assert all(f"{figure}. For this much work, that saves" in text for text in (plain, html))
    assert "The largest cause was less history per step (from 100k to 50k tokens" in document
    assert "Your other changes: “a new linter” (too early to tell)." in plain
    assert TEXT in plain and "<b>fresh" not in html
