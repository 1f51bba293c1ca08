"""Convert colours to approximate RGB, enough to tell them apart (ISO 32000-1, 8.6)."""

import numpy as np
import pikepdf
from pikepdf import Name, Stream

from detofu._pdf import objects
from detofu._values import Bools, Floats, Ints

GREY, RGB, CMYK, TINT, UNKNOWN = range(5)
COMPONENTS = np.array([1, 3, 4, 1, 0])  # by colour space
_FAMILIES = {
    "DeviceGray": GREY, "CalGray": GREY, "DeviceRGB": RGB, "CalRGB": RGB, "DeviceCMYK": CMYK,
    "Separation": TINT, "DeviceN": TINT,
}  # fmt: skip
# ICC profiles, by number of components
_PROFILES: dict[float | None, int] = {1: GREY, 3: RGB, 4: CMYK}
_UNKNOWN_GREY = 0.5  # the grey assumed for a pattern or an indexed colour
_SAME = 0.02  # text is invisible if no RGB component differs more from its background


def family(space: pikepdf.Object | None) -> int:
    details = objects.items(space)
    name = details.pop(0) if details else space
    if name == Name.ICCBased and details and isinstance(details[0], Stream):
        return _PROFILES.get(objects.number(details[0].get(Name.N)), UNKNOWN)
    return _FAMILIES.get(objects.name_text(name), UNKNOWN)


def rgb(components: Floats, counts: Floats, spaces: Ints) -> tuple[Floats, Bools]:
    """Each colour's approximate RGB, and whether that is reliable.

    `components` has four columns, of which `counts` were given. With none, it is black (8.6.8).
    """
    given = np.ascontiguousarray(components.T)  # NumPy is slow on rows of four
    values = np.minimum(np.maximum(given, 0), 1)
    converted = np.where(spaces == GREY, values[0], values[:3])
    if spaces.max(initial=GREY) > RGB:
        converted = np.where(spaces == CMYK, (1 - values[:3]) * (1 - values[3]), converted)
        converted = np.where(spaces == TINT, 1 - values.max(axis=0), converted)
    converted = np.where(spaces == UNKNOWN, _UNKNOWN_GREY, converted * (counts != 0))
    is_valid = (counts == 0) | (counts == COMPONENTS[spaces]) & (values == given).all(axis=0)
    return converted.T, (spaces < TINT) & is_valid


def alike(these: Floats, those: Floats | float) -> Bools:
    near: Bools = np.abs(these - those) <= _SAME
    return near[..., 0] & near[..., 1] & near[..., 2]
