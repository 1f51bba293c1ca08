"""The kinds of NumPy array that the stages use."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Bools = NDArray[np.bool_]
Points = NDArray[np.complexfloating]
Texts = NDArray[np.object_]
