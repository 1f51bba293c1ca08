"""Write an ONNX graph node by node."""

from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

_OPSETS = {"": 18, "com.microsoft": 1}
_FILE_VERSION = 8  # the oldest that has these operators, so that old runtimes load it


class Graph:
    def __init__(self) -> None:
        self._graph = helper.make_graph([], "detofu", [], [])

    def input(self, name: str, kind: int, shape: list[int | str]) -> None:
        self._graph.input.append(helper.make_tensor_value_info(name, kind, shape))

    def supplied(self, name: str, kind: int, shape: list[int]) -> None:
        """A constant that is not in the file: whoever loads the graph gives it."""
        tensor = self._graph.initializer.add(name=name, data_type=kind, dims=shape)
        tensor.data_location = onnx.TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value=f"#{name}")

    def output(self, tensor: str, name: str, kind: int, shape: list[int | str]) -> None:
        self._graph.node.append(helper.make_node("Identity", [tensor], [name]))
        self._graph.output.append(helper.make_tensor_value_info(name, kind, shape))

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Each input is a tensor's name or a constant. Gives the name of the result."""
        return self.results(1, operator, *inputs, **attributes)[0]

    def results(self, count: int, operator: str, *inputs: Any, **attributes: Any) -> list[str]:
        domain, _, kind = operator.rpartition(".")
        given = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        names = [f"{kind}_{len(self._graph.node)}_{number}" for number in range(count)]
        self._graph.node.append(helper.make_node(kind, given, names, domain=domain, **attributes))
        return names

    def model(self) -> onnx.ModelProto:
        opsets = [helper.make_opsetid(*opset) for opset in _OPSETS.items()]
        model = helper.make_model(self._graph, opset_imports=opsets, ir_version=_FILE_VERSION)
        onnx.checker.check_model(model)
        return model

    def _constant(self, value: Any) -> str:
        name = f"constant_{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(np.asarray(value), name))
        return name
