"""The former names of job/sending.py."""

from seatmeter.job.sending import require_channels as check_mail_settings
from seatmeter.job.sending import send_now

__all__ = ["check_mail_settings", "send_now"]
