"""Puts the gates, and the offer that makes scoring raise, into each worker."""

from celery.signals import task_prerun
from django.apps import AppConfig
from django.db import connection

from tests.operations.saboteur.gates import STATEMENTS, pass_gate

RAISING_TITLE = "This offer makes scoring raise"


class SaboteurConfig(AppConfig):
    name = "tests.operations.saboteur"

    def ready(self):
        task_prerun.connect(install)


def install(**kwargs):
    from categorizer import engine, routing

    task_prerun.disconnect(install)
    connection.execute_wrappers.append(gated_statement)
    predict, train, insert = engine.Model.predict_with_jobs, engine.train, routing.insert_rows

    def gated_predict(self, texts, *args, **kwargs):
        if any(text.title == RAISING_TITLE for text in texts):
            raise ZeroDivisionError
        predictions = predict(self, texts, *args, **kwargs)
        pass_gate("predicted")
        return predictions

    def gated_train(*args, **kwargs):
        pass_gate("training")
        return train(*args, **kwargs)

    def gated_insert(model, rows):
        if rows:
            pass_gate("writing_batch")  # no statement wrapper sees PostgreSQL's COPY
        return insert(model, rows)

    engine.Model.predict_with_jobs, engine.train, routing.insert_rows = gated_predict, gated_train, gated_insert


def gated_statement(execute, sql, *details):
    for name, start in STATEMENTS.items():
        if sql.startswith(start):
            pass_gate(name)
    return execute(sql, *details)
