"""Find the optional content (layers) that is off when the file opens (ISO 32000-1, 8.11)."""

import pikepdf
from pikepdf import Array, Dictionary, Name

from detofu._pdf import objects

_DEEPEST_EXPRESSION = 8


class Layers:
    def __init__(self, catalog: pikepdf.Object) -> None:
        properties = objects.child(catalog, Name.OCProperties)
        groups = _groups(properties.get(Name.OCGs))
        self._off = _off_groups(groups, objects.child(properties, Name.D)) if groups else set()
        self.any = bool(groups)

    def hide(self, condition: object) -> bool:
        """Does this /OC entry, a group or a membership dictionary, hide its content?"""
        if not self.any or not isinstance(condition, Dictionary):
            return False
        if Name.OCGs not in condition and Name.VE not in condition:
            return condition.objgen in self._off
        if isinstance(expression := condition.get(Name.VE), Array):
            return not self._holds(expression, _DEEPEST_EXPRESSION)
        on = [group.objgen not in self._off for group in _groups(condition.get(Name.OCGs))]
        shown_by_policy = {"AllOn": all(on), "AnyOff": not all(on), "AllOff": not any(on)}
        policy = objects.name_text(condition.get(Name.P))
        return bool(on) and not shown_by_policy.get(policy, any(on))

    def _holds(self, expression: object, depth_left: int) -> bool:
        """Evaluate a visibility expression (8.11.2.2)."""
        if isinstance(expression, Dictionary):
            return expression.objgen not in self._off
        terms = objects.items(expression)
        if len(terms) < 2 or not depth_left:
            return True
        values = (self._holds(term, depth_left - 1) for term in terms[1:])
        if terms[0] == Name.Not:
            return not next(values)
        return any(values) if terms[0] == Name.Or else all(values)


def _groups(one_or_many: object) -> list[pikepdf.Object]:
    found = (one_or_many, *objects.items(one_or_many))
    return [group for group in found if isinstance(group, Dictionary) and group.is_indirect]


def _off_groups(
    groups: list[pikepdf.Object], configuration: pikepdf.Object
) -> set[tuple[int, int]]:
    """Viewers differ on when a group's own /ViewState counts. In doubt, the group is on."""
    on, off = ({g.objgen for g in _groups(configuration.get(key))} for key in (Name.ON, Name.OFF))
    off_by_default = configuration.get(Name.BaseState) == Name.OFF
    automatic = {
        group.objgen
        for usage in objects.items(configuration.get(Name.AS))
        if isinstance(usage, Dictionary) and usage.get(Name.Event) == Name.View
        for group in _groups(usage.get(Name.OCGs))
    }

    def is_off(group: pikepdf.Object) -> bool:
        state = objects.child(objects.child(group, Name.Usage), Name.View).get(Name.ViewState)
        if state == Name.ON or (state == Name.OFF and group.objgen in automatic):
            return bool(state == Name.OFF)
        return group.objgen in off or (off_by_default and group.objgen not in on)

    return {group.objgen for group in groups if is_off(group)}
