"""Start ONNX Runtime with its telemetry switched off. No other module imports it."""

import os
from typing import Any


def session(network: bytes, **constants: Any) -> Any:
    """An `onnxruntime.InferenceSession` that uses one core.

    `constants` are the arrays that the network leaves out. They must outlive the session.
    """
    # The library reads this once, as it starts. It then makes no device id, store or uploader.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # in case the caller imported the library first
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # batches are small, and callers bring their own workers
    options.enable_mem_pattern = False  # memory would be planned again for each batch size
    options.enable_cpu_mem_arena = False  # each session would take and keep memory of its own
    if constants:
        values = list(map(onnxruntime.OrtValue.ortvalue_from_numpy, constants.values()))
        options.add_external_initializers(list(constants), values)
    return onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
