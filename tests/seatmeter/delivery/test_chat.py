import json
import re

import pytest
import requests

from seatmeter.delivery.channel import Parcel
from seatmeter.delivery.chat.channel import ChatChannel
from tests.chatserver import chat_server

SECRET = "s3cret" * 10
SLACK, TEAMS = f"slack://T0000/B0000/{SECRET}", f"workflows://teams.invalid/abc123/{SECRET}"
DISCORD, MATTERMOST = f"discord://1234567890/{SECRET}", f"mmosts://chat.invalid/{SECRET}"
GOOGLE = f"gchat://space/key/{SECRET}"
URLS = [SLACK, f"{SLACK}?blocks=yes", TEAMS, DISCORD, f"{DISCORD}?format=markdown", MATTERMOST, GOOGLE]
NAMES = "@channel @everyone @ann <!here> <!subteam^S1> <@U123> <users/all> <@&42> <at>Ann</at> [a](http://a.invalid)"


def post(url, subject, *lines, status=200):
    channel = ChatChannel([url])
    with chat_server() as server:
        server.status = status
        result = channel.send(Parcel(subject, lines, b""), channel.addresses)
    return result, [payload for _, payload in server.posts]


@pytest.mark.parametrize("url", URLS)
def test_names_ping_nobody_and_can_still_be_read(url):
    result, [payload] = post(url, f"Seat {NAMES}", f"Branch {NAMES}")
    sent = json.dumps(payload, ensure_ascii=False).replace("\\\\", "")
    assert result.accepted
    assert not re.search(r"@[\w&]|(<|&lt;)[!@au]|]\(|mention", sent)
    assert sent.replace("\u2060", "").count("@channel @everyone @ann") == 2


@pytest.mark.parametrize("url", [SLACK, f"{SLACK}?blocks=yes"])
def test_slack_gets_a_plain_message_with_its_three_characters_escaped(url):
    _, [payload] = post(url, "Up 3%", "R&D > 5", "Second")
    assert payload == {"text": "Up 3%\n\nR&amp;D &gt; 5\n\nSecond", "mrkdwn": False}


@pytest.mark.parametrize("url", [TEAMS, GOOGLE])
def test_a_setting_to_copy_gains_no_backslashes(url):
    line = "Set CLAUDE_CODE_AUTO_COMPACT_WINDOW=200000 in settings.json (about $1.50, -3%) for builder-2."
    assert line in json.dumps(post(url, "Up", line)[1])


def test_discord_keeps_the_thread_of_its_own_address():
    with chat_server() as server:
        channel = ChatChannel([f"https://discord.com/api/webhooks/1234567890/{SECRET}?thread_id=42"])
        channel.send(Parcel("Up", [], b""), channel.addresses)
    assert server.posts[0][0].endswith("?thread_id=42")


def test_a_slow_webhook_is_waited_for(monkeypatch):
    waits, send = [], requests.Session.send
    monkeypatch.setattr(requests.Session, "send", lambda *a, **k: waits.append(k["timeout"]) or send(*a, **k))
    assert post(TEAMS, "Up")[0].accepted and waits == [(30, 30)]


@pytest.mark.parametrize("password", ["s3cret@s3cret", "@s3cret", "s3cret@s3cret/s3cret", "s3cret@[s3cret:s3cret"])
@pytest.mark.parametrize("scheme", ["json", "mmosts", "https"])
def test_a_password_with_an_unescaped_at_sign_is_in_no_message(scheme, password, capfd, caplog):
    url = f"{scheme}://ann:{password}@chat.invalid/token"
    result, _ = post(url, "Up", status=401)
    assert result.deferred and "s3cret" not in f"{result} {capfd.readouterr()} {caplog.text}"


def test_teams_gets_one_adaptive_card_whose_text_wraps():
    _, [payload] = post(TEAMS, "Up 3%", *["word " * 100] * 3)
    [attachment] = payload["attachments"]
    assert (payload["type"], attachment["contentType"]) == ("message", "application/vnd.microsoft.card.adaptive")
    [block] = attachment["content"]["body"]
    assert (attachment["content"]["type"], block["type"], block["wrap"]) == ("AdaptiveCard", "TextBlock", True)
    assert block["text"].startswith("Up 3%\n\nword") and block["text"].count("word") == 300


@pytest.mark.parametrize("url", [SLACK, TEAMS, DISCORD, MATTERMOST])
def test_a_failure_is_named_without_the_url(url, capfd, caplog):
    gone, silent = post(url, "Up", status=404)[0], post(url, "Up", status="hang up")[0]
    assert "status 404" in str(gone.deferred) and silent.unconfirmed
    assert "s3cret" not in f"{gone} {silent} {ChatChannel([url])} {capfd.readouterr()} {caplog.text}"


def test_a_url_that_apprise_does_not_know_is_named_by_its_number(capfd):
    result, _ = post(f"slak://{SECRET}", "Up")
    assert "does not understand chat URL 1" in str(result.deferred)
    assert "s3cret" not in f"{result} {capfd.readouterr()}"
