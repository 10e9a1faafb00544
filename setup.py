"""Puts modeling/ inside the package, also in a clone that lacks the symbolic link. The rest is in pyproject.toml."""

from setuptools import find_packages, setup

MODELING = [f"kp_transformers.{name}" for name in find_packages(include=["modeling*"])]

setup(
    packages=sorted({*find_packages(include=["kp_transformers*"]), *MODELING}),
    package_dir={"kp_transformers.modeling": "modeling"},
)
