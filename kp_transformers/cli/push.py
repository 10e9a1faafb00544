"""`kp-transformers push`."""

import argparse

from ..hub.push import push


def run(arguments: argparse.Namespace) -> None:
    print(push(arguments.folder, arguments.repo_id, arguments.private, arguments.license))
