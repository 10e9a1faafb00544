"""Tag a corpus on a Ray cluster, or on a local Ray if there is none. Needs `pip install "ray[data]"`.

python examples/tag_with_ray.py examples/train.jsonl runs/tagged

The input is JSON Lines with `id`, `title` and `abstract`; the output is a folder of JSON Lines, in no fixed order.
"""

import sys

import ray


class Tagger:
    """Each worker loads the model once."""

    def __init__(self):
        from transformers import pipeline

        import kp_transformers

        self.tag = pipeline("keyphrase-generation", model=kp_transformers.checkpoint("self-attn"))

    def __call__(self, batch):
        found = self.tag(batch[["title", "abstract"]])
        return batch[["id"]].assign(keyphrases=[[phrase["keyphrase"] for phrase in phrases] for phrases in found])


if __name__ == "__main__":
    source, output = sys.argv[1:]
    documents = ray.data.read_json(source)
    workers = ray.data.ActorPoolStrategy(min_size=1)
    documents.map_batches(Tagger, batch_size=256, batch_format="pandas", compute=workers, num_cpus=1).write_json(output)
