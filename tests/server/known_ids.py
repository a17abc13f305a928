"""Has two in three of schemathesis's cases name things that exist."""

import itertools
import os

import schemathesis

KNOWN = {"user": "mei", "id": os.environ["KNOWN"], "conversation": os.environ["KNOWN"]}
turns = itertools.cycle([True, True, False])


@schemathesis.hook
def before_call(context, case, kwargs):
    # The sample has to outlast the run.
    if next(turns) and not case.path.endswith(("/forget", "/clear")):
        for input in (case.query, case.body):
            if isinstance(input, dict):
                input.update({name: id for name, id in KNOWN.items() if input.get(name)})
