"""Makes two in three of schemathesis's cases use ids that exist."""

import itertools
import os

import schemathesis

KNOWN = {"user": "mei", "id": os.environ["KNOWN"], "conversation": os.environ["KNOWN"]}
turns = itertools.cycle([True, True, False])


@schemathesis.hook
def before_call(context, case, kwargs):
    # Do not let the run delete the sample data.
    if next(turns) and not case.path.endswith(("/forget", "/clear")):
        for input in (case.query, case.body):
            if isinstance(input, dict):
                input.update({name: id for name, id in KNOWN.items() if input.get(name)})
