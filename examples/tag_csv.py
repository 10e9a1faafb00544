"""Tag the papers in a table, and list the collection's commonest keyphrases.

python examples/tag_csv.py examples/papers.csv
"""

import sys
from collections import Counter

from transformers import pipeline

from kp_transformers import load_documents

if __name__ == "__main__":
    papers = load_documents(sys.argv[1])
    tag = pipeline("keyphrase-generation")

    counts, spellings = Counter(), {}
    for paper, phrases in zip(papers, tag(papers, top_k=5), strict=True):
        print(paper["id"], "; ".join(phrase["keyphrase"] for phrase in phrases))
        for phrase in phrases:
            counts[phrase["key"]] += 1  # the key is the same across case, hyphens and inflection
            spellings.setdefault(phrase["key"], phrase["keyphrase"])

    print("Commonest:", ", ".join(f"{spellings[key]} ({count})" for key, count in counts.most_common(5)))
