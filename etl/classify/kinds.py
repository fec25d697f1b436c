"""Which tools and shell commands make which kind of step."""

from collections.abc import Iterator, Mapping, Sequence

_PROGRAMS = {
    "ship": """git commit, git push, git merge, gh pr create, gh pr merge, gh release create, glab mr create,
        glab mr merge, npm publish, pnpm publish, yarn publish, cargo publish, uv publish, twine upload,
        docker push, fly deploy, vercel deploy, wrangler deploy, kubectl apply, terraform apply,
        helm upgrade""",
    "edit": ">, sed -i, patch, git apply, Set-Content, Add-Content, Out-File",
    "test": """pytest, unittest, tox, nox, jest, vitest, mocha, rspec, phpunit, ctest, bats, test, go test,
        cargo test, cargo nextest, mix test, npm test, pnpm test, yarn test, bun test, deno test, make test,
        make check, just test, mise test, mvn test, mvn verify, gradle test, gradlew test, dotnet test,
        swift test, rake test, rails test, playwright test, cypress run, flutter test, bazel test""",
    "browser": "playwright, agent-browser, chromium",
    "message": """rig send, rig broadcast, rig chatroom send, rig queue, rig queue create, rig queue handoff,
        rig queue handoff-and-complete, rig queue update, rig queue claim, gh pr comment, gh pr review,
        gh issue comment, gh issue create""",
    "shell": """git, gh, npm, pnpm, yarn, bun, mise, node, python, python3, uv, pip, cargo, go, mix, make,
        docker, curl, ruff, mypy, tsc, eslint, mkdir, rm, cp, mv, rig, gh pr checkout, glab mr checkout,
        New-Item, Remove-Item, Copy-Item, Move-Item""",
    "read": """cat, head, tail, less, ls, tree, find, fd, grep, rg, ag, wc, sed, awk, jq, diff, stat, file,
        pwd, which, nl, git status, git log, git diff, git show, git blame, git grep, git ls-files,
        git rev-parse, gh pr view, gh pr diff, gh pr list, gh issue view, gh issue list, gh run view,
        gh run list, Get-Content, Get-ChildItem, Select-String, Get-Item, Get-Location, Test-Path""",
    "wait": """sleep, wait, rig queue list, rig queue show, rig queue whoami, rig queue transitions,
        rig queue overdue, rig queue inbox-pending, rig queue outbox-list, rig ps, rig whoami, rig capture,
        rig transcript, rig status, rig chatroom wait, rig chatroom history, tmux capture-pane, gh run watch,
        gh pr checks, Start-Sleep""",
}


def kinds_of_actions(
    tools: Sequence[Mapping[str, Sequence[str]]], programs: Mapping[str, Sequence[str]]
) -> dict[str, str]:
    """Each action's kind. A later list of tools overrides an earlier one, and `programs` the built-in ones."""
    return {
        "$": "shell",
        **{action: kind for lists in tools for action, kind in _actions("", lists)},
        **dict(_actions("$", {kind: names.split(",") for kind, names in _PROGRAMS.items()})),
        **dict(_actions("$", programs)),
    }


def _actions(prefix: str, lists: Mapping[str, Sequence[str]]) -> Iterator[tuple[str, str]]:
    for kind, names in lists.items():
        for name in names:
            yield prefix + " ".join(name.split()), kind
