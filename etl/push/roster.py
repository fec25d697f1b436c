"""Decides which machines a laptop pushes for, and tells the hub of their names and private folders."""

from seatmeter.errors import Misuse
from seatmeter.etl.load.privacy import Privacy, take_back_names
from seatmeter.etl.machines.origins import origin_of
from seatmeter.etl.machines.private_folders import Reader, misspelt_folders, privacy_rules, takes_in_everything
from seatmeter.etl.machines.roster import forgotten_in_doubt, keep_name, listed_machines, own_name, to_read
from seatmeter.etl.machines.sync import Machine
from seatmeter.etl.push import inbox
from seatmeter.installation import Installation


def laptop_roster(installation: Installation) -> list[Machine]:
    """The machines that this login pushes for. The hub is told of a new name before the first rows that use it."""
    listed = listed_machines(installation)
    for name, machine in listed.items():
        if machine.push:
            raise Misuse(f"machines.{name}.push: this key is for the hub's settings. Remove it here.")
    home = installation.home
    readers = {name: Reader(origin_of(home, m), m, m.retired) for name, m in listed.items()}
    rules, host = privacy_rules(home, readers), own_name(home)
    notes = misspelt_folders(readers)
    for name, (origin, machine, retired) in readers.items():
        earlier = machine.renamed_from or (host if len(listed) == 1 else None)
        if not retired:
            inbox.claim(installation.db, name, earlier)
        # Before its settings listed several machines, this one sent the same folders under its host's name.
        if not earlier and host not in listed and not takes_in_everything(rules[name]) and not origin.ssh:
            earlier = host
        privacy = Privacy(rules[name])
        notes += forgotten_in_doubt(name, privacy, take_back_names(installation.db, [name, earlier or name], privacy))
        if len(listed) == 1 and not retired:
            keep_name(home, name)
    for note in notes:
        print(note)
    return [
        to_read(name, origin, rules[name], bool(machine.temporary))
        for name, (origin, machine, retired) in readers.items()
        if not retired
    ]
