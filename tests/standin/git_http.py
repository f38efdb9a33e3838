"""Git's smart HTTP, by git's own `http-backend`."""

import asyncio
import base64
import subprocess

from aiohttp import web

from tests.standin.state import GIT_ENVIRONMENT


async def serve_git(github, request):
    owner, name, rest = (request.match_info[key] for key in ("owner", "repo", "rest"))
    if not (repository := github.find(f"{owner}/{name}")):
        basic = base64.b64decode(request.headers.get("Authorization", "").removeprefix("Basic "))
        if not basic.partition(b":")[2]:  # GitHub does not tell a stranger what exists
            return web.Response(status=401, headers={"WWW-Authenticate": 'Basic realm="GitHub"'})
        return web.Response(status=404, text="Repository not found.")
    login = ""
    if "git-receive-pack" in request.path_qs:
        basic = base64.b64decode(request.headers.get("Authorization", "").removeprefix("Basic "))
        login = github.user_tokens.get(basic.decode().partition(":")[2])
        if not login:
            return web.Response(status=401, headers={"WWW-Authenticate": 'Basic realm="GitHub"'})
        if login != owner:
            return web.Response(status=403, text=f"Permission to {owner}/{name} denied.")
    environment = GIT_ENVIRONMENT | {
        "GIT_PROJECT_ROOT": str(github.folder),
        "GIT_HTTP_EXPORT_ALL": "1",
        "GIT_PROTOCOL": request.headers.get("Git-Protocol", ""),
        "PATH_INFO": f"/{repository.folder.relative_to(github.folder)}/{rest}",
        "QUERY_STRING": request.query_string,
        "REQUEST_METHOD": request.method,
        "CONTENT_TYPE": request.headers.get("Content-Type", ""),
        "REMOTE_USER": login,
    }
    body = await request.read()
    done = await asyncio.to_thread(
        subprocess.run, ["git", "http-backend"], input=body, env=environment, capture_output=True
    )
    head, _, content = done.stdout.partition(b"\r\n\r\n")
    headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
    github.git_bytes += len(body) + len(content)
    return web.Response(status=int(headers.pop("Status", "200")[:3]), headers=headers, body=content)
