"""Writes the migration that takes the last format to the tables in seatmeter/db/tables.

.venv/bin/python scripts/new_migration.py "Add the entry point of a step"
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from alembic.autogenerate import produce_migrations, render_python_code

from seatmeter.db.cluster.private import private_cluster
from seatmeter.db.database import connect
from seatmeter.db.tables import metadata
from seatmeter.db.upgrade.migrate import SCRIPTS, alembic_context, migrate
from seatmeter.db.upgrade.schema import formats


def main(message: str) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        private_cluster(Path(folder, "postgres")) as conninfo,
        connect(conninfo) as db,
    ):
        migrate(db, formats()[-1])
        with alembic_context(db, compare_server_default=True) as context:
            changes = produce_migrations(context, metadata).upgrade_ops
            assert changes is not None
            code = render_python_code(changes, migration_context=context)
    steps = "\n".join(line for line in code.splitlines() if "# ###" not in line).strip()
    imports = "from sqlalchemy.dialects import postgresql"
    script = SCRIPTS.generate_revision(f"{int(formats()[-1]) + 1:04}", message, upgrades=steps, imports=imports)
    assert script
    path = Path(script.path).resolve()
    for command in ("format", "check --fix", "format"):
        subprocess.run([sys.executable, "-m", "ruff", *command.split(), "--quiet", path], check=False)
    print(f"Wrote {path}. Read it: Alembic misses a changed check, and takes a new name for a new column.")


if __name__ == "__main__":
    main(*sys.argv[1:])
