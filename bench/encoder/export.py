"""Export a model to ONNX for the encoder benchmark, as fp32.onnx and int8.onnx.

Usage: export.py MODEL_FOLDER OUT_FOLDER

It needs torch, transformers, onnx, onnxscript and onnxruntime.
"""

import sys
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from transformers import AutoModel


class States(torch.nn.Module):
    def __init__(self, folder: str) -> None:
        super().__init__()
        self.model = AutoModel.from_pretrained(folder, dtype=torch.float32, attn_implementation="eager")

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        return self.model(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state


def main() -> None:
    out = Path(sys.argv[2])
    out.mkdir(parents=True, exist_ok=True)
    ids = torch.ones((2, 150), dtype=torch.int64)
    axes = {0: "texts", 1: "tokens"}
    program = torch.onnx.export(States(sys.argv[1]).eval(), (ids, ids.clone()), dynamic_shapes=(axes, axes))
    program.save(out / "fp32.onnx")
    # The quantiser infers shapes itself, and rejects those that the exporter recorded.
    model = onnx.load(out / "fp32.onnx")
    del model.graph.value_info[:]
    quantize_dynamic(model, out / "int8.onnx", op_types_to_quantize=["MatMul"])


if __name__ == "__main__":
    main()
