"""This module has issues and comments on GitHub."""

import asyncio
from collections.abc import Mapping
from typing import Any

import cachetools

from bot.forge.github.client import Client, Refused, unless_gone
from bot.forge.github.identities import Identities
from bot.forge.protocols import IssueState, Locked, Revision, Role, TrackingIssue
from handlers.intents import Intent, Issue

LAG_SECONDS = (1, 3)
"""These are the pauses after a 404, which GitHub can answer for a moment after a change."""


class GitHubTracker:
    def __init__(self, identities: Identities) -> None:
        self._identities = identities
        self._comment_ids: cachetools.LRUCache[tuple[str, str], int] = cachetools.LRUCache(4096)

    async def observe(self, intent: Intent) -> None:
        """Do nothing, as GitHub already knows of its own events."""

    async def issue(self, issue: Issue) -> IssueState:
        # In this order, so that an issue which the App may no longer see is not taken for gone.
        with unless_gone():
            async with self._identities.acting_in(issue.repository) as client:
                found = await _read_patiently(client, _url(issue))
            return IssueState(
                open=await self._is_at(found, issue) and found["state"] == "open",
                labels=tuple(label["name"] for label in found["labels"]),
                locked=found["locked"],
            )
        return IssueState(open=False)

    async def role(self, repository: str, login: str) -> Role:
        try:
            async with self._identities.acting_in(repository) as client:
                url = f"/repos/{repository}/collaborators/{{login}}/permission"
                return role_of(await client.getitem(url, {"login": login}))
        except Refused as refusal:
            if refusal.status not in (403, 404):
                raise
        # An upstream answers only those who can push to it.
        settings = self._identities.settings
        listed = login.lower() in map(str.lower, settings.maintainers)
        return Role.WRITE if listed and not settings.serves(repository) else Role.NONE

    async def is_ours(self, login: str) -> bool:
        ours = await self._identities.app.login(), await self._identities.machine_login()
        return login.lower() in map(str.lower, ours)

    async def react(self, issue: Issue, comment: int) -> None:
        async with self._identities.acting_in(issue.repository) as client:
            url = f"/repos/{issue.repository}/issues/comments/{comment}/reactions"
            await client.post(url, data={"content": "eyes"})

    async def set_status(self, issue: Issue, body: str) -> None:
        await self.say(issue, body)

    async def say(self, issue: Issue, body: str) -> None:
        try:
            await self._say(issue, body)
        except Refused as refusal:
            if refusal.status == 403 and (await self.issue(issue)).locked:
                raise Locked(str(refusal)) from None
            raise

    async def _say(self, issue: Issue, body: str) -> None:
        marker = body.partition("\n")[0]
        key = issue.key, marker
        async with self._identities.acting_in(issue.repository) as client:
            # Forgotten until a write succeeds, so that a retry looks at what is really there.
            known = self._comment_ids.pop(key, None) or await self._find(client, issue, marker)
            written = None
            if known:
                with unless_gone():
                    url = f"/repos/{issue.repository}/issues/comments/{known}"
                    written = await client.patch(url, data={"body": body})
            written = written or await client.post(f"{_url(issue)}/comments", data={"body": body})
            self._comment_ids[key] = written["id"]

    async def unsay(self, issue: Issue, marker: str) -> bool:
        self._comment_ids.pop((issue.key, marker), None)
        async with self._identities.acting_in(issue.repository) as client:
            if found := await self._find(client, issue, marker):
                with unless_gone():
                    await client.delete(f"/repos/{issue.repository}/issues/comments/{found}")
        return found is not None

    async def revision(self, thread: Issue) -> Revision:
        name = thread.repository
        async with self._identities.acting_in(name) as client:
            with unless_gone():  # an issue is no pull request
                pull = await client.getitem(f"/repos/{name}/pulls/{thread.number}")
                return Revision(repository=name, base=pull["base"]["ref"], head=pull["head"]["sha"])
            return Revision(
                repository=name, base=(await client.getitem(f"/repos/{name}"))["default_branch"]
            )

    async def changed_files(self, pull: Issue) -> list[str]:
        async with self._identities.acting_in(pull.repository) as client:
            files = client.getiter(
                f"/repos/{pull.repository}/pulls/{pull.number}/files?per_page=100"
            )
            return [file["filename"] async for file in files]

    async def tracking_issue(
        self, repository: str, known: Issue | None, title: str, marker: str
    ) -> TrackingIssue | None:
        login = await self._identities.login_in(repository)
        async with self._identities.acting_in(repository) as client:
            if known:
                with unless_gone():
                    found = await client.getitem(_url(known))
                    if await self._is_at(found, known):
                        return self._tracking(found)
            url = f"/repos/{repository}/issues{{?creator}}&state=all&direction=asc&per_page=100"
            async for found in client.getiter(url, {"creator": login}):
                # Maintainers may edit either the title or the body.
                ours = marker in (found.get("body") or "") or found["title"] == title
                if ours and (found["user"] or {}).get("login") == login:
                    return self._tracking(found)
        return None

    async def open_issue(self, repository: str, title: str, body: str) -> Issue:
        async with self._identities.acting_in(repository) as client:
            url = f"/repos/{repository}/issues"
            opened = await client.post(url, data={"title": title, "body": body})
        return self._tracking(opened).issue

    async def edit_issue(self, issue: Issue, body: str) -> None:
        async with self._identities.acting_in(issue.repository) as client:
            await client.patch(_url(issue), data={"body": body})

    async def _find(self, client: Client, issue: Issue, marker: str) -> int | None:
        login = await self._identities.login_in(issue.repository)
        async for comment in client.getiter(f"{_url(issue)}/comments?per_page=100"):
            # Anyone can copy the marker, and a deleted account has no user.
            if (comment["user"] or {}).get("login") == login and comment["body"].startswith(marker):
                return int(comment["id"])
        return None

    async def _is_at(self, found: Mapping[str, Any], issue: Issue) -> bool:
        """GitHub redirects to a transferred issue, as it does to a renamed repository."""
        if self._home(found).key != issue.key:
            await self._identities.look_up(issue.repository)
        return self._home(found).key == issue.key

    def _home(self, found: Mapping[str, Any]) -> Issue:
        # GitHub's spelling of the repository, which its deliveries will use too.
        spelt = "/".join(found["url"].split("/")[-4:-2])
        name = self._identities.renames.ours(spelt) or spelt
        return Issue(repository=name, number=found["number"])

    def _tracking(self, found: Mapping[str, Any]) -> TrackingIssue:
        body = found.get("body") or ""
        return TrackingIssue(issue=self._home(found), open=found["state"] == "open", body=body)


def role_of(answer: Mapping[str, Any]) -> Role:
    """`permission` calls triage `read`, and a custom role's name says nothing of its rights."""
    rights = (answer.get("user") or {}).get("permissions") or {}
    names = [answer["permission"], answer.get("role_name") or ""]
    names += [name for name, granted in rights.items() if granted]
    return max(Role.__members__.get(name.upper(), Role.NONE) for name in names)


async def _read_patiently(client: Client, url: str) -> Any:
    for pause in LAG_SECONDS:
        try:
            return await client.getitem(url)
        except Refused as refusal:
            if refusal.status != 404:
                raise
        await asyncio.sleep(pause)
    return await client.getitem(url)


def _url(issue: Issue) -> str:
    return f"/repos/{issue.repository}/issues/{issue.number}"
