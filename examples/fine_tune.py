"""Fine-tune the default model on your own labelled documents, for ten minutes at most.

python examples/fine_tune.py examples/train.jsonl examples/valid.jsonl runs/my-model
"""

import sys

from transformers import pipeline

from kp_transformers import load_documents, train

if __name__ == "__main__":  # worker processes import this file again
    train_file, valid_file, output = sys.argv[1:]
    model = train("fine-tune", train_file, valid_file, output, start_from="self-attn", time_limit=10)

    document = load_documents(valid_file)[0]
    print([phrase["keyphrase"] for phrase in pipeline("keyphrase-generation", model=model)(document, top_k=5)])
