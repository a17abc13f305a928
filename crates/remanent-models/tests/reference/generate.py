"""Write the reference values beside this file, with Hugging Face's tokenizers and f32.

pip install huggingface_hub numpy safetensors 'tokenizers>=0.22,<1'
python generate.py
"""

import json
import math
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

Array = NDArray[np.float32]

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
E5 = "intfloat/e5-small-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"

QUERY = "What kind of dog did Priya adopt?"
PASSAGES = [
    "Priya adopted a retired greyhound called Biscuit, who sleeps all afternoon.",
    (
        "Our landlord says the boiler will be replaced on Thursday; until then we're "
        "showering at the gym, which closes at 9:30, so don't plan dinner too late."
    ),
    "我上个月搬到了成都，周末常去河边骑车。",
]
AWKWARD = [
    "",
    "  Don't   re-book\tthe 7:45 (it's £12.50)!\r\n",
    "Zoë's CAFÉ in İstanbul, e\u0301clair, Straße, ΟΔΟΣ",
    "我住在北京，東京タワー 한국어 สวัสดี مرحبا नमस्ते",
    "ﬁne ＡＢＣ ① ㍿ ½ … “quoted” — ¿qué?",
    "👩‍👩‍👧 ok🙂🙂 \U0010fffd\U00013000\U00013001 x",
    "nul\x00bell\x07 zero\u200bwidth\u00a0soft\u00adhyphen \ufffd\u2028end",
    "a[SEP]b [MASK] [sep] <s>c</s>  <mask> d▁e ▁▁f",
    "antidisestablishmentarianism " + "z" * 101,
]


class Bert:
    def __init__(self, model: str) -> None:
        tensors = load_file(hf_hub_download(model, "model.safetensors"))
        self.weights = {name.removeprefix("bert."): t for name, t in tensors.items()}
        self.config = json.loads(Path(hf_hub_download(model, "config.json")).read_text())
        self.tokenizer = Tokenizer.from_file(hf_hub_download(model, "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()

    def dense(self, x: Array, name: str) -> Any:
        return x @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def norm(self, x: Array, name: str) -> Any:
        variance = x.var(-1, keepdims=True) + self.config["layer_norm_eps"]
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(variance)
        name += ".LayerNorm"
        return x * self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]

    def attend(self, x: Array, name: str) -> Any:
        shape = (len(x), self.config["num_attention_heads"], -1)
        q, k, v = (
            self.dense(x, f"{name}.{part}").reshape(shape).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        scores = q @ k.swapaxes(1, 2) / math.sqrt(q.shape[-1])
        weights = np.exp(scores - scores.max(-1, keepdims=True))
        weights /= weights.sum(-1, keepdims=True)
        return (weights @ v).swapaxes(0, 1).reshape(x.shape)

    def encode(self, *texts: str) -> Any:
        tokens = self.tokenizer.encode(*texts)
        rows = {
            "word": tokens.ids,
            "position": list(range(len(tokens))),
            "token_type": tokens.type_ids,
        }
        x: Any = sum(
            self.weights[f"embeddings.{table}_embeddings.weight"][indexes]
            for table, indexes in rows.items()
        )
        x = self.norm(x, "embeddings")
        erf = np.vectorize(math.erf, otypes=[np.float32])
        for layer in range(self.config["num_hidden_layers"]):
            name = f"encoder.layer.{layer}"
            inner = self.attend(x, f"{name}.attention.self")
            x += self.dense(inner, f"{name}.attention.output.dense")
            x = self.norm(x, f"{name}.attention.output")
            inner = self.dense(x, f"{name}.intermediate.dense")
            inner *= (1 + erf(inner / math.sqrt(2))) / 2
            x = self.norm(x + self.dense(inner, f"{name}.output.dense"), f"{name}.output")
        return x

    def logit(self, query: str, passage: str) -> float:
        pooled = np.tanh(self.dense(self.encode(query, passage)[0], "pooler.dense"))
        return round(float(self.dense(pooled, "classifier")[0]), 3)


def thousandths(vector: Array) -> list[int]:
    return [round(1000 * float(value)) for value in vector / np.linalg.norm(vector)]


def write(name: str, rows: list[dict[str, Any]]) -> None:
    lines = "".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows)
    Path(__file__).with_name(name).write_text(lines)


def main() -> None:
    vectors: list[dict[str, Any]] = []
    tokens: list[dict[str, Any]] = []
    for model in (ENGLISH, MULTILINGUAL, E5):
        bert = Bert(model)
        for role, text in [("query", QUERY), *(("passage", p) for p in PASSAGES)]:
            hidden = bert.encode(f"{role}: {text}" if model == E5 else text)
            row = {"model": model, "role": role, "text": text}
            vectors.append({**row, "mean": thousandths(hidden.mean(0))})
            if model == ENGLISH:
                vectors[-1]["cls"] = thousandths(hidden[0])
        for text in AWKWARD if model != E5 else []:
            ids = bert.tokenizer.encode(text).ids
            tokens.append({"model": model, "text": text, "ids": ids})
    write("vectors.jsonl", vectors)
    write("tokens.jsonl", tokens)

    bert = Bert(RERANKER)
    passages = [*PASSAGES, "Priya has always been more of a cat person."]
    write(
        "logits.jsonl",
        [{"query": QUERY, "passage": p, "logit": bert.logit(QUERY, p)} for p in passages],
    )


if __name__ == "__main__":
    main()
