from pathlib import Path

from setuptools import setup

ROOT = Path(__file__).parent
SUBPACKAGES = ["cli", "data", "evaluation", "explanation", "hub", "modeling", "training"]

setup(
    name="kp_transformers",
    description="Keyphrase generation for Hugging Face: CorrRNN and a self-attention generator, with trained weights",
    long_description=(ROOT / "README.md").read_text("utf-8"),
    long_description_content_type="text/markdown",
    license="Apache-2.0",
    python_requires=">=3.11",
    packages=["kp_transformers", *(f"kp_transformers.{name}" for name in SUBPACKAGES)],
    package_dir={"kp_transformers.modeling": "modeling"},
    package_data={"kp_transformers": ["py.typed", "checkpoints/*/*.json", "checkpoints/*/*.safetensors"]},
    entry_points={"console_scripts": ["kp-transformers = kp_transformers.cli.main:main"]},
    install_requires=[
        "accelerate>=1.10",
        "datasets>=4.4",
        "evaluate>=0.4.6",
        "fsspec",
        "huggingface_hub",
        "nltk>=3.8",
        "numpy>=2",
        "pyarrow",
        "PyStemmer",  # which snowballstemmer then uses in place of its own slow Python
        "regex",
        "safetensors",
        "snowballstemmer>=2.2",
        "tokenizers",
        "torch>=2.6",
        "tqdm",
        "transformers>=5.17",
    ],
    extras_require={
        "word2vec": ["gensim"],
        "test": ["gensim", "hypothesis", "mypy", "pytest", "ruff", "setuptools>=70.1"],
    },
)
