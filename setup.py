from pathlib import Path

from setuptools import find_packages, setup

ROOT = Path(__file__).parent
MODELING = [f"kp_transformers.{name}" for name in find_packages(include=["modeling*"])]

setup(
    name="kp_transformers",
    description="Keyphrase generation for Hugging Face: CorrRNN and a self-attention generator, with trained weights",
    long_description=(ROOT / "README.md").read_text("utf-8"),
    long_description_content_type="text/markdown",
    license="Apache-2.0",
    python_requires=">=3.11",
    packages=sorted({*find_packages(include=["kp_transformers*"]), *MODELING}),
    package_dir={"kp_transformers.modeling": "modeling"},
    package_data={
        "kp_transformers": ["py.typed", "surveying/assets/*", "checkpoints/*/*.json", "checkpoints/*/*.safetensors"]
    },
    py_modules=["kp_transformers_spacy"],
    entry_points={
        "console_scripts": ["kp-transformers = kp_transformers.cli.main:main"],
        "spacy_factories": ["keyphrases = kp_transformers_spacy:make_component"],
    },
    install_requires=[
        "accelerate>=1.10",
        "bibtexparser>=2.1",
        "biopython",
        "datasets>=4.4",
        "evaluate>=0.4.6",
        "filelock>=3.25",
        "fsspec",
        "huggingface_hub",
        "lxml>=5",
        "networkx>=3.2",
        "nltk>=3.8",
        "numpy>=2",
        "openpyxl>=3.1",
        "pandas",
        "pdfminer.six>=20251230",
        "plotly>=6",
        "pyarrow",
        "pylatexenc>=2.10,<3",
        "PyStemmer",  # which snowballstemmer then uses in place of its own slow Python
        "PyYAML",
        "python-docx>=1.1",
        "regex",
        "rispy>=0.10",
        "safetensors",
        "scipy>=1.14",
        "snowballstemmer>=2.2",
        "stopwordsiso",
        "tokenizers",
        "torch>=2.6",
        "tqdm",
        "transformers>=5.17",
        "webencodings",
        "xlrd>=2",
    ],
    extras_require={
        "html": ["trafilatura>=2"],
        "sklearn": ["scikit-learn>=1.6"],
        "spacy": ["spacy>=3.7"],
        "word2vec": ["gensim"],
        "test": [
            "bertopic",
            "fastapi",
            "gensim",
            "httpx",
            "hypothesis",
            "langchain-core",
            "mypy",
            "pytest",
            "reportlab",
            "ruff",
            "scikit-learn",
            "setuptools>=70.1",
            "spacy>=3.7",
            "trafilatura>=2",
            "xlwt",
        ],
    },
)
