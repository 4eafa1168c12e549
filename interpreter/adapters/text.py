"""A view as a few lines of text."""

from ..api.view import Owner, View


def described(view: View) -> str:
    """The table as it stands, without what led to it."""

    def whose(owner: Owner) -> str:
        return "" if owner.kind == "table" else f" ({owner.label})"

    lines = [f"Deal {view.deal}, dealt by Seat {view.dealer}: {view.phase or 'beginning'}"]
    for zone in view.zones:
        if zone.count and zone.role != "trick":
            cards = " ".join(zone.cards) if zone.visible else f"{zone.count} unseen"
            lines.append(f"{zone.label}{whose(zone.owner)}: {cards}")
    lines += [f"{value.label}{whose(value.owner)}: {value.text}" for value in view.values]
    if view.trick and view.trick.plays:
        plays = (f"{play.owner.label} {play.card or 'unseen'}" for play in view.trick.plays)
        lines.append(f"Trick: {', '.join(plays)}")
    if view.choice:
        lines.append(f"{view.choice.owner.label} is to move. {view.choice.prompt}".rstrip())
        if view.choice.picked:
            lines.append(f"Picked so far: {' '.join(view.choice.picked)}")
    return "\n".join([*lines, view.result] if view.result else lines)
