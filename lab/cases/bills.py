"""Work that only checks the sync against the bill. A plain sum of these clients' files would count a fork twice."""

from lab.clients.opencode import Opencode
from lab.clients.pi import Pi


def resumed_and_forked_in_pi(run: Pi) -> None:
    run.script(*run.reads(2, 5000))
    run.script(run.failing_test, resumes=True)
    [session] = run.path(run.data_folder).glob(run.transcripts)
    run.flags += ["--fork", str(session)]
    run.script(*run.small_steps(2))


def delegated_and_forked_in_opencode(run: Opencode) -> None:
    run.script(*run.reads(2, 5000), [run.subagent("explore", run.read("README"))], run.failing_test)
    run.flags += ["--fork"]
    run.script(*run.small_steps(2), resumes=True)
