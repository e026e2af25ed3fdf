"""What lets several processes share the data folder: the filesystem broker, and turns at SQLite's write lock."""

from concurrent.futures import ThreadPoolExecutor

from kombu import Connection

from benchmarks.rig.waiting import wait_for
from romulus.background.broker import Transport

BATCHES_WITHOUT_A_BREAK = """
import time
from django.db import transaction
for batch in range(2000):
    with transaction.atomic():
        Run.objects.create(kind="batch")
        time.sleep(0.1)
"""
WRITES_OF_A_PERSON = "for write in range(10): Run.objects.create(kind='person')"


def test_each_message_reaches_exactly_one_reader_whole(tmp_path):
    options = {"data_folder_in": str(tmp_path), "data_folder_out": str(tmp_path)}
    received, count = [], 300

    def read():
        channel = Connection(transport=Transport, transport_options=options).channel()

        def drained():
            while message := channel.basic_get("quick", no_ack=True):
                received.append(message.payload[0])
            return len(received) >= count

        wait_for(drained, "every message", 30, pause=0)

    (tmp_path / "0_left-empty-by-a-power-cut.quick.msg").touch()
    with ThreadPoolExecutor() as threads:
        readers = [threads.submit(read) for _ in range(3)]
        producer = Connection(transport=Transport, transport_options=options).Producer()
        for number in range(count):
            producer.publish([number, "x" * 50_000], routing_key="quick")
    assert [reader.result() for reader in readers] == [None] * 3
    assert sorted(received) == list(range(count))


def test_on_sqlite_a_write_waits_for_one_batch_however_many_follow(embedded):
    embedded.start("romulus", "shell", "--command", BATCHES_WITHOUT_A_BREAK)
    wait_for(lambda: embedded.count("romulus_run WHERE kind = 'batch'"), "the first batch")
    embedded.shell(WRITES_OF_A_PERSON)
    ((first, last),) = embedded.sql("SELECT min(id), max(id) FROM romulus_run WHERE kind = 'person'")
    assert last - first < 40  # 18 if they alternate strictly; hundreds if the person has to be lucky
