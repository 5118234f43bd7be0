import asyncio
import gc
import weakref

import pytest

from incmap_tui.tui.garbage import GarbageSchedule


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture
def schedule():
    thresholds, schedule = gc.get_threshold(), GarbageSchedule()
    schedule.start()
    yield schedule
    gc.set_threshold(*thresholds)
    gc.unfreeze()


def test_garbage_is_left_during_a_key_and_collected_after_it(schedule):
    async def press():
        thresholds = gc.get_threshold()
        schedule.note_key_press()
        garbage = [weakref.ref(Cycle()) for _ in range(20_000)]
        assert all(each() for each in garbage)
        await asyncio.sleep(0.1)
        assert not any(each() for each in garbage)
        assert gc.get_threshold() == thresholds

    asyncio.run(press())
