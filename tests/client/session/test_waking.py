"""The loop wakes on time, whatever its inbox has held."""

import queue

import pytest

from kozel_client.session.destinations import FirstScreen
from tests.client.study.pupil import Pupil


class WatchedInbox(queue.SimpleQueue):
    """Notes, at each wait, whether the last look found it empty. A real one may sleep for ever if it did not."""

    def __init__(self):
        self.was_found_empty, self.waits = False, []

    def get_nowait(self):
        self.was_found_empty = self.empty()
        return super().get_nowait()

    def get(self, timeout):
        if self.empty():
            self.waits.append(self.was_found_empty)
        self.was_found_empty = self.empty()
        return super().get(block=False)


@pytest.mark.parametrize("jobs", [0, 1, 65], ids=["no work yet", "some work", "as much work as one turn takes"])
def test_the_loop_waits_only_on_an_inbox_that_it_has_found_empty(tmp_path, jobs):
    pupil, done = Pupil(tmp_path, FirstScreen()), []
    inbox = pupil.session.inbox = WatchedInbox()
    for job in range(jobs):
        inbox.put(lambda job=job: done.append(job))
    for _ in range(3):
        pupil.loop.turn_over(0.0)
    pupil.loop.close()
    assert done == list(range(jobs)) and inbox.waits and all(inbox.waits)
