"""Train CorrRNN with the paper's settings on the full KP20k from the Hub (CC BY-NC-SA 4.0). This wants a GPU.

python examples/train_kp20k.py runs/corr-rnn-kp20k

Run it again to go on after an interruption.
"""

import sys

from datasets import load_dataset

from kp_transformers import train


def from_hub(name, split):
    return load_dataset("json", data_files=f"hf://datasets/memray/{name}/{split}.json", split="train")


if __name__ == "__main__":  # worker processes import this file again
    train(
        "corr-rnn-paper",
        from_hub("kp20k", "train"),
        from_hub("kp20k", "valid"),
        sys.argv[1],
        # KP20k's training split holds many of the benchmarks' test documents, which must be kept out.
        test=[from_hub(name, "test") for name in ("kp20k", "inspec", "krapivin", "nus", "semeval")],
        credit="KP20k (Meng et al. 2017), with keyphrases by the papers' authors; CC BY-NC-SA 4.0.",
    )
