"""A stand-in for the Hugging Face Hub on loopback: just enough of its API to push a model and to load one."""

import base64
import hashlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlparse

TOKEN = "hf_stand_in"
# Put before a client's code, this makes any connection that leaves the machine an error.
LOOPBACK_ONLY = """
import sys
def guard(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] not in ("127.0.0.1", b"127.0.0.1"):
        raise SystemExit(f"tried to reach {arguments[0]}")
sys.addaudithook(guard)
"""


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.private, self.blobs = {}, {}, {}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def environment(self, home, token=TOKEN):
        return {
            "HF_ENDPOINT": self.url,
            "HF_TOKEN": token,
            "HF_HOME": str(home),
            "HF_HUB_OFFLINE": "0",
            "HF_HUB_DISABLE_XET": "1",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "NO_PROXY": "127.0.0.1",
        }

    def add(self, repo, folder):
        self.files[repo], self.private[repo] = {file.name: file.read_bytes() for file in Path(folder).iterdir()}, False

    def revision(self, repo):
        return hashlib.sha1(b"".join(self.files[repo].values())).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, value, status=200, **headers):
        body = value if isinstance(value, bytes) else json.dumps(value).encode()
        self.send_response(status)
        for name, text in (headers | {"Content_Length": len(body)}).items():
            self.send_header(name.replace("_", "-"), str(text))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def body(self):
        return self.rfile.read(int(self.headers.get("Content-Length", 0)))

    def do_PUT(self):
        self.server.blobs[self.path.rpartition("/")[2]] = self.body()
        self.reply({})

    def do_POST(self):
        hub, path, body = self.server, urlparse(self.path).path, self.body()
        if path == "/api/validate-yaml":
            return self.reply({"errors": [], "warnings": []})
        if self.headers.get("Authorization") != f"Bearer {TOKEN}":
            return self.reply({"error": "You may not write here"}, 403)
        if path == "/api/repos/create":
            asked = json.loads(body)
            repo = f"{asked['organization']}/{asked['name']}"
            hub.files.setdefault(repo, {})
            hub.private.setdefault(repo, bool(asked.get("private")) or asked.get("visibility") == "private")
            return self.reply({"url": f"{hub.url}/{repo}"})
        if "/preupload/" in path:
            names = [file["path"] for file in json.loads(body)["files"]]
            modes = {name: "lfs" if name.endswith(".safetensors") else "regular" for name in names}
            return self.reply(
                {"files": [{"path": name, "uploadMode": modes[name], "shouldIgnore": False} for name in names]}
            )
        if path.endswith("/objects/batch"):
            objects = [
                blob | {"actions": {"upload": {"href": f"{hub.url}/blobs/{blob['oid']}"}}}
                for blob in json.loads(body)["objects"]
            ]
            return self.reply({"transfer": "basic", "objects": objects})
        repo = re.fullmatch(r"/api/models/(.+)/commit/main", path)[1]
        for kind, value in (json.loads(line).values() for line in body.splitlines()):
            if kind != "header":
                hub.files[repo][value["path"]] = (
                    base64.b64decode(value["content"]) if kind == "file" else hub.blobs[value["oid"]]
                )
        return self.reply(
            {"commitUrl": f"{hub.url}/{repo}/commit/{hub.revision(repo)}", "commitOid": hub.revision(repo)}
        )

    def do_GET(self):
        hub = self.server
        match = re.fullmatch(r"(?:/api/models)?/([^/]+/[^/]+)(?:/(\w+)/[^/]+/?(.*))?", urlparse(self.path).path)
        repo, action, name = match.groups() if match else (None, None, None)
        if repo not in hub.files:
            return self.reply({"error": "Repository not found"}, 404, X_Error_Code="RepoNotFound")
        files, revision = hub.files[repo], hub.revision(repo)
        if action in (None, "revision"):
            siblings = [{"rfilename": file} for file in files]
            task = re.search(r"(?m)^pipeline_tag: (.*)", files.get("README.md", b"").decode())
            facts = {"private": hub.private[repo], "pipeline_tag": task and task[1], "library_name": "transformers"}
            return self.reply({"id": repo, "sha": revision, "siblings": siblings} | facts)
        if action == "tree" and not name:
            return self.reply(
                [
                    {"type": "file", "path": file, "size": len(data), "oid": hashlib.sha1(data).hexdigest()}
                    for file, data in files.items()
                ]
            )
        if name not in files:
            return self.reply({"error": "Entry not found"}, 404, X_Error_Code="EntryNotFound", X_Repo_Commit=revision)
        return self.reply(files[name], ETag=f'"{hashlib.sha1(files[name]).hexdigest()}"', X_Repo_Commit=revision)

    do_HEAD = do_GET
