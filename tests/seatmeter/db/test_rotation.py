from datetime import UTC, date, datetime

from seatmeter.db.backups.rotation import AutomaticBackup, automatic_backups, rotate

JANUARY, JUNE = date(2026, 1, 5), date(2026, 6, 1)


def take(folder, *contents):
    for number, (steps, first_day) in enumerate(contents, 1):
        year = 2030 if number == 1 else 2026
        AutomaticBackup(folder, number, datetime(year, 12, number, tzinfo=UTC), steps, first_day).file.touch()
        rotate(automatic_backups(folder), keep=3)
    return [backup.number for backup in automatic_backups(folder)]


def test_the_latest_are_kept_whatever_their_dates_and_a_users_own_files_stay(tmp_path):
    own = [tmp_path / name for name in ("seatmeter-20200101T000000Z.dump", "auto-1.dump", "before-restore-1.dump")]
    for file in own:
        file.touch()
    assert take(tmp_path, *[(steps, JANUARY) for steps in (1, 2, 2, 2, 2, 2)]) == [6, 5, 4]
    assert all(file.exists() for file in own)


def test_emptier_backups_never_push_a_good_one_out(tmp_path):
    assert take(tmp_path, (90, JANUARY), (100, JANUARY), *[(5, JANUARY)] * 6) == [8, 7, 2]


def test_nor_do_fuller_ones_that_lack_its_old_history(tmp_path):
    assert take(tmp_path, (100, JANUARY), *[(steps, JUNE) for steps in (50, 150, 200, 250)]) == [5, 4, 1]
