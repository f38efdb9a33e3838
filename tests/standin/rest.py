"""The REST operations that the bot uses, under their names in the OpenAPI description."""

import re
import secrets
import shlex
import threading
from dataclasses import dataclass, field

from tests.standin.state import MAX_BODY, Comment, Refusal, invalid, timestamp

OPERATIONS = {}
BASE_PERMISSION = {"triage": "read", "maintain": "write"}
FILE_STATUS = {"A": "added", "M": "modified", "D": "removed"}


@dataclass
class Call:
    github: object
    kind: str
    """Who is asking: the `app`, an `installation` of it, or a `user`."""
    login: str
    path: dict
    query: dict
    body: dict | None

    @property
    def repository(self):
        found = self.github.find(f"{self.path['owner']}/{self.path['repo']}")
        if not found:
            raise Refusal(404, "Not Found")
        if self.kind == "installation" and not found.installed:
            raise Refusal(403, "Resource not accessible by integration")
        return found

    @property
    def issue(self):
        return _one(self.repository.threads, number=int(self.path["issue_number"]))

    @property
    def pull(self):
        return _one(self.repository.pulls, number=int(self.path["pull_number"]))


@dataclass
class Wrapped:
    """A list that comes in pages, inside an object."""

    key: str
    items: list
    others: dict = field(default_factory=dict)


@dataclass
class Redirect:
    url: str
    status: int | None = None


def serves(name, status=200, callers=("installation", "user")):
    def register(function):
        OPERATIONS[name] = function, status, callers
        return function

    return register


def _one(items, **wanted):
    ((name, value),) = wanted.items()
    for item in items:
        if getattr(item, name) == value:
            return item
    raise Refusal(404, "Not Found")


def _body(call):
    if len(call.body["body"]) > MAX_BODY:
        raise invalid(f"Body is too long (maximum is {MAX_BODY} characters)")
    return call.body["body"]


def _comment(comment):
    return {
        "id": comment.id,
        "body": comment.body,
        "user": {"login": comment.author},
        "created_at": comment.created_at,
        "updated_at": comment.edited_at or comment.created_at,
    }


def _find_comment(call):
    every = [comment for thread in call.repository.threads for comment in thread.comments]
    return _one(every, id=int(call.path["comment_id"]))


def _issue(call, issue):
    return {
        "number": issue.number,
        "url": f"{call.github.api_url}/repos/{issue.repository}/issues/{issue.number}",
        "state": issue.state,
        "locked": issue.locked,
        "labels": [{"name": name} for name in issue.labels],
        "title": issue.title,
        "body": issue.body,
        "user": {"login": issue.author},
        "updated_at": issue.updated_at,
    }


def _pull_as_issue(call, repository, pull):
    return {
        "number": pull.number,
        "state": pull.state,
        "title": pull.title,
        "body": pull.body,
        "draft": pull.draft,
        "updated_at": pull.thread.updated_at,
        "user": {"login": pull.author},
        "html_url": f"{call.github.url}/{repository.name}/pull/{pull.number}",
    }


def _pull(call, pull):
    refs = {"head": {"ref": pull.branch}, "base": {"ref": pull.base}}
    return _pull_as_issue(call, call.repository, pull) | refs


@serves("apps/get-authenticated", callers=["app"])
def app(call):
    return {"slug": call.github.app_login.removesuffix("[bot]"), "events": call.github.events}


@serves("apps/get-repo-installation", callers=["app"])
def installation(call):
    if not call.repository.installed:
        raise Refusal(404, "Not Found")
    return {"id": 7, "permissions": call.github.permissions}


@serves("apps/create-installation-access-token", 201, callers=["app"])
def installation_token(call):
    if call.path["installation_id"] != "7":
        raise Refusal(404, "Not Found")
    reached = (r.name.partition("/")[2] for r in call.github.repositories.values() if r.installed)
    if {name.lower() for name in call.body.get("repositories", ())} - {*map(str.lower, reached)}:
        raise Refusal(422, "There is at least one repository that does not exist")
    token = f"ghs_{secrets.token_hex(30)}"
    call.github.installation_tokens[token] = timestamp(call.github.token_lifetime)
    return {"token": token, "expires_at": call.github.installation_tokens[token]}


@serves("apps/list-webhook-deliveries", callers=["app"])
def deliveries(call):
    return [
        {"id": number, "guid": delivery.guid, "status_code": status, "delivered_at": at}
        for number, (delivery, status, at) in enumerate(list(call.github.attempts))
    ][::-1]


@serves("apps/redeliver-webhook-delivery", 202, callers=["app"])
def redeliver(call):
    delivery = call.github.attempts[int(call.path["delivery_id"])][0]
    threading.Thread(target=call.github.deliver, args=[delivery], daemon=True).start()
    return {}


@serves("users/get-authenticated", callers=["user"])
def user(call):
    return {"login": call.login, "id": 42}


@serves("repos/get-collaborator-permission-level")
def permission(call):
    if not call.repository.answers_roles:
        raise Refusal(403, "Must have push access to view collaborator permission.")
    role = call.repository.roles.get(call.path["username"], "read")
    base = BASE_PERMISSION.get(role, role)
    return {"permission": base, "role_name": role, "user": {"login": call.path["username"]}}


@serves("issues/list-comments-for-repo")
def all_comments(call):
    name = call.repository.name
    items = [
        _comment(comment)
        | {
            "issue_url": f"{call.github.api_url}/repos/{name}/issues/{thread.number}",
            "html_url": f"{call.github.url}/{name}/{'pull' if thread.on_comment else 'issues'}/"
            f"{thread.number}#issuecomment-{comment.id}",
        }
        for thread in call.repository.threads
        for comment in thread.comments
    ]
    recent = (item for item in items if item["updated_at"] >= call.query["since"])
    return sorted(recent, key=lambda item: (item["updated_at"], item["id"]))


@serves("reactions/create-for-issue-comment", 201)
def react(call):
    _find_comment(call).reactions.add((call.login, call.body["content"]))
    return {"content": call.body["content"]}


@serves("issues/get")
def issue(call):
    if there := call.issue.moved_to:
        return Redirect(_issue(call, there)["url"], 301)
    return _issue(call, call.issue)


@serves("issues/list-for-repo")
def issues(call):
    """Pull requests are issues too."""
    repository = call.repository
    items = [_issue(call, issue) for issue in [*repository.issues.values()]]
    for pull in repository.pulls:
        merged = {"pull_request": {"merged_at": timestamp() if pull.merged else None}}
        items.append(_pull_as_issue(call, repository, pull) | merged)
    newest_first = call.query.get("direction", "desc") == "desc"
    order = "updated_at" if call.query.get("sort") == "updated" else "number"
    return [
        item
        for item in sorted(items, key=lambda i: i[order], reverse=newest_first)
        if item["updated_at"] >= call.query.get("since", "")
        and call.query.get("state", "open") in ("all", item["state"])
        and call.query.get("creator") in (None, item["user"]["login"])
    ]


@serves("issues/create", 201)
def create_issue(call):
    text = {"title": call.body["title"], "body": _body(call).strip()}
    return _issue(call, call.repository.open_issue(author=call.login, **text))


@serves("issues/update")
def update_issue(call):
    call.issue.earlier.append(call.issue.body)
    call.issue.body = _body(call).strip()
    return _issue(call, call.issue)


@serves("issues/list-comments")
def comments(call):
    return [_comment(comment) for comment in call.issue.comments]


@serves("issues/create-comment", 201)
def create_comment(call):
    if call.issue.locked:
        raise Refusal(403, "Unable to create comment because issue is locked.")
    return _comment(call.issue.post(Comment(call.login, _body(call))))


@serves("issues/update-comment")
def update_comment(call):
    comment = _find_comment(call)
    if comment.author != call.login:
        raise Refusal(403, "Must have admin rights to Repository.")
    comment.earlier.append(comment.body)
    comment.body, comment.edited_at = _body(call), timestamp()
    return _comment(comment)


@serves("issues/delete-comment", 204)
def delete_comment(call):
    comment = _find_comment(call)
    if comment.author != call.login:
        raise Refusal(403, "Must have admin rights to Repository.")
    for thread in call.repository.threads:
        thread.comments[:] = [other for other in thread.comments if other is not comment]


@serves("repos/get")
def get_repository(call):
    found = call.repository
    head = next(iter(found.branches()), "main")
    return {"id": found.id, "full_name": found.name, "default_branch": head} | (
        {"parent": {"full_name": found.parent.name}} if found.parent else {}
    )


@serves("issues/list-labels-for-repo")
def labels(call):
    return [{"name": name} for name in call.repository.labels]


@serves("issues/create-label", 201)
def create_label(call):
    call.repository.labels.append(call.body["name"])
    return {"name": call.body["name"]}


@serves("repos/create-fork", 202, callers=["user"])
def create_fork(call):
    fork = call.github.fork(call.repository, call.login)
    parent = {"full_name": fork.parent.name}
    return {"full_name": fork.name, "created_at": fork.created_at, "parent": parent}


@serves("repos/merge-upstream", callers=["user"])
def merge_upstream(call):
    fork, branch = call.repository, call.body["branch"]
    if not fork.name.startswith(f"{call.login}/"):
        raise Refusal(404, "Not Found")
    if not fork.parent or branch not in fork.parent.branches():
        raise Refusal(422, "Branch not found")
    fork.git("fetch", "--quiet", fork.parent.folder, branch)
    if fork.git("rev-list", f"FETCH_HEAD..{branch}"):
        raise Refusal(409, "There are merge conflicts")  # GitHub would first try a merge
    behind = fork.git("rev-list", f"{branch}..FETCH_HEAD")
    fork.git("update-ref", f"refs/heads/{branch}", "FETCH_HEAD")
    return {"merge_type": "fast-forward" if behind else "none"}


@serves("pulls/list")
def pulls(call):
    state, head = call.query.get("state", "open"), call.query.get("head", "")
    return [
        _pull(call, pull)
        for pull in reversed(call.repository.pulls)
        # GitHub ignores a head that has no owner.
        if state in ("all", pull.state)
        and (":" not in head or head == f"{pull.author}:{pull.branch}")
    ]


@serves("pulls/create", 201)
def create_pull(call):
    owner, _, branch = call.body["head"].rpartition(":")
    fork = call.github.fork_of(call.repository, owner)
    text = {key: call.body[key] for key in ("title", "body", "draft") if key in call.body}
    return _pull(
        call, call.repository.open_pull(call.login, fork, branch, call.body["base"], **text)
    )


@serves("pulls/update")
def update_pull(call):
    if call.pull.author != call.login:
        raise Refusal(403, "Must have admin rights to Repository.")
    call.pull.body, call.pull.title = _body(call), call.body.get("title", call.pull.title)
    return _pull(call, call.pull)


@serves("pulls/list-files")
def pull_files(call):
    files = call.repository.files(call.pull)
    return [{"filename": path, "status": FILE_STATUS[letter]} for path, letter in files.items()]


@serves("search/issues-and-pull-requests")
def search(call):
    terms = shlex.split(call.query["q"])
    words = [term for term in terms if ":" not in term]
    qualifiers = dict(term.split(":", 1) for term in terms if ":" in term and "is:" not in term)
    repository = call.github.find(qualifiers["repo"])
    if "is:pr" not in terms or not repository:
        raise invalid("The query needs is:pr and a repository that exists")

    def matches(pull):
        text = " ".join(getattr(pull, part) for part in qualifiers["in"].split(","))
        found = (re.search(rf"\b{re.escape(word)}\b", text, re.IGNORECASE) for word in words)
        return all(found) and (pull.state == "open" or "is:open" not in terms)

    items = [_pull_as_issue(call, repository, pull) for pull in repository.pulls if matches(pull)]
    page = items[: min(int(call.query.get("per_page", 30)), 100)]
    return {"total_count": len(items), "incomplete_results": False, "items": page}
