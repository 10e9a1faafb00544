"""Push a checkpoint to a private repository on the Hub. Run `hf auth login` first.

python examples/push_to_hub.py runs/my-model your-name/my-keyphrases
"""

import sys

from transformers import AutoModel

import kp_transformers

if __name__ == "__main__":
    name, repo_id = sys.argv[1:]
    model = AutoModel.from_pretrained(kp_transformers.checkpoint(name))
    print(model.push_to_hub(repo_id, private=True))  # with the tokenizer, the code and a model card
