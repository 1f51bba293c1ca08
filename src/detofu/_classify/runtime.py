"""The one door to ONNX Runtime, which reports to its makers unless it is told not to."""

import os
from typing import Any


def session(network: bytes, **constants: Any) -> Any:
    """An `onnxruntime.InferenceSession` that uses one core.

    `constants` are the arrays that the network leaves out. They must outlive the session.
    """
    # The library reads this once, as it starts. It then makes no device id, store or uploader.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # all that can be done if the caller started it first
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # batches are small, and callers bring their own workers
    options.enable_mem_pattern = False  # it plans anew for each size of batch
    if constants:
        values = list(map(onnxruntime.OrtValue.ortvalue_from_numpy, constants.values()))
        options.add_external_initializers(list(constants), values)
    return onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
