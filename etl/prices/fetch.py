"""Downloads a price list. A mirror's address may hold a secret, so no message quotes it."""

import time
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import urlopen

from seatmeter.errors import Failure
from seatmeter.web import HOW_TO_ESCAPE, web_request

_LARGEST_MB = 16
_SILENCE_SECONDS = 15
_TOTAL_SECONDS = 60


def fetch_price_list(url: str) -> bytes:
    deadline = time.monotonic() + _TOTAL_SECONDS
    content = bytearray()
    try:
        with urlopen(web_request(url.strip()), timeout=_SILENCE_SECONDS) as response:
            while block := response.read1(1 << 16):
                content += block
                if len(content) > _LARGEST_MB << 20:
                    raise Failure(f"the answer is over {_LARGEST_MB} MB, far more than a price list")
                if time.monotonic() > deadline:
                    raise Failure(f"the download took over {_TOTAL_SECONDS} seconds")
    except HTTPError as error:
        raise Failure(f"the server answered with status {error.code}") from None
    except (OSError, HTTPException) as error:
        reason = getattr(getattr(error, "reason", error), "strerror", None) or "no usable answer"
        raise Failure(f"the server was not reached ({reason})") from None
    except ValueError:
        raise Failure(f"its address cannot be read. {HOW_TO_ESCAPE}") from None
    return bytes(content)
