"""A population's versions: going back to one, finding the rows behind one, and deleting an admin's own."""

from collections.abc import Iterator

from bot.errors import UserError
from bot.language import translatable
from bot.refit.quoting import shortened
from storage import versions
from storage.transaction import Transaction
from storage.versions import Version


def find_live(tx: Transaction, typed: str) -> Version:
    """By its exact name: a near miss must not change another population."""
    live = {version.population: version for version in versions.all_live(tx)}
    if found := live.get(typed.lower()):
        return found
    raise UserError(
        translatable("Name one of these populations: {codes}.")
        if not typed
        else translatable("No survey population is called “{name}”. These are: {codes}."),
        name=shortened(typed),
        codes=", ".join(sorted(live)),
    )


def kept_rows(tx: Transaction, version: Version) -> bytes | None:
    """Rows are stored once, with the first version fitted from them; its refits follow on from it."""
    for ancestor in (version, *_predecessors(tx, version)):
        if ancestor.origin != "own":
            break
        if rows := versions.kept_survey(tx, ancestor):
            return rows
    return None


def roll_back(tx: Transaction, name: str, number: int | None = None) -> Version:
    """Make live the version that the live one replaced, or else the one with this number."""
    tx.lock("versions")
    live = find_live(tx, name)
    if number is None:
        target = next(_predecessors(tx, live), None)
        problem = translatable("{code} has no version before the live one, so nothing was changed.")
        if live.origin == "own":
            problem = translatable("{code} has no version before the live one. To remove it, delete it.")
    else:
        target = next(
            (known for known in versions.history(tx, live.population) if known.number == number), None
        )
        problem = translatable("{code} has no version {number}, so nothing was changed.")
    if target is None:
        raise UserError(problem, code=live.population, number=number)
    versions.make_live(tx, target)
    return target


def newest_shipped(tx: Transaction, code: str) -> Version | None:
    return next((known for known in reversed(versions.history(tx, code)) if known.origin == "shipped"), None)


def own_versions(tx: Transaction, name: str) -> list[Version]:
    """What `delete` would remove, oldest first."""
    code = find_live(tx, name).population
    if own := [version for version in versions.history(tx, code) if version.origin == "own"]:
        return own
    raise UserError(
        translatable("{code} comes with Weighin and cannot be deleted. It has no version or rows of yours."),
        code=code,
    )


def delete(tx: Transaction, name: str) -> Version | None:
    """Remove the admins' versions with their rows. Returns the shipped version that is then live, if any."""
    tx.lock("versions")
    own = own_versions(tx, name)
    code = own[0].population
    for version in own:
        versions.remove(tx, version)
    if not versions.live(tx, code) and (shipped := newest_shipped(tx, code)):
        versions.make_live(tx, shipped)
    return versions.live(tx, code)


def _predecessors(tx: Transaction, version: Version) -> Iterator[Version]:
    """Each replaced the next. Where one has been deleted, the latest before it stands in."""
    for earlier in reversed(versions.history(tx, version.population)):
        if earlier.number <= (version.replaces_number or 0):
            yield earlier
            version = earlier
