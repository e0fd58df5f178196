from collections import Counter

import pytest

from benchmarks.mutants import tables
from benchmarks.mutants.guards import remove_guards
from benchmarks.mutants.hunt import Verdict
from benchmarks.mutants.population import PYTHON, SDKS, SIZES, TYPESCRIPT, sample


def changes(sdk, generate, source):
    """Each mutant's operator, with the lines that it puts in."""
    return [
        (
            one.operator,
            *(new.strip() for new in one.apply(source.encode()).decode().splitlines() if new not in source),
        )
        for one in generate(sdk.parse(source.encode()), sdk.language, "file")
    ]


@pytest.fixture(scope="module")
def populations(tmp_path_factory):
    sources = {sdk: sdk.copy(tmp_path_factory.mktemp(sdk.language)) for sdk in SDKS}
    return {sdk: (source, sdk.mutants(source)) for sdk, source in sources.items()}


def test_a_pydantic_model_is_weakened_in_one_place_at_a_time():
    source = """
Role = Literal["user"]
class Note(BaseModel):
    method: Literal["note"]
    role: Role
    weight: Annotated[float, Field(ge=0, le=1)] = 0
    data: Any = None
"""
    assert changes(PYTHON, PYTHON.weaken, source) == [
        ("loosen-type", "role: Any"),
        ("make-optional", "role: Role = None"),
        ("loosen-type", "weight: Any = 0"),
        ("drop-constraint", "weight: Annotated[float, Field( le=1)] = 0"),
        ("drop-constraint", "weight: Annotated[float, Field(ge=0, )] = 0"),
        ("drop-constraint", "Role = str"),
    ]


def test_a_zod_schema_is_weakened_in_one_place_at_a_time():
    source = """
const NoteSchema = z.object({
    method: z.literal('note'),
    role: z.enum(['user']),
    weight: z.optional(z.number().min(0)),
    data: z.unknown().optional()
});
"""
    anything = "z.custom((value) => value !== undefined)"
    assert changes(TYPESCRIPT, TYPESCRIPT.weaken, source) == [
        ("loosen-type", f"role: {anything},"),
        ("make-optional", "role: z.enum(['user']).optional(),"),
        ("loosen-type", f"weight: z.optional({anything}),"),
        ("drop-constraint", "role: z.string(),"),
        ("drop-constraint", "weight: z.optional(z.number()),"),
    ]


def test_only_a_python_branch_that_refuses_is_a_guard():
    source = """
if outer:
    if late:
        raise RuntimeError("late")
    elif foreign:
        return Response("no", status_code=403)
    elif failed:
        raise error
    elif fine:
        return Response("yes", status_code=200)
"""
    assert changes(PYTHON, remove_guards, source) == [
        ("remove-other-error", "if (late) and False:"),
        ("remove-protocol-error", "elif (foreign) and False:"),
    ]


def test_only_a_javascript_branch_that_refuses_is_a_guard():
    source = """
if (store) { handle(() => { throw new McpError(1); }); }
if (late) throw new Error('late');
if (known) { run(); } else { throw new McpError(2); }
"""
    assert changes(TYPESCRIPT, remove_guards, source) == [
        ("remove-other-error", "if ((late) && false) throw new Error('late');"),
        ("remove-protocol-error", "if (known) { run(); } else {}"),
    ]


@pytest.mark.parametrize("sdk", SDKS, ids=lambda sdk: sdk.language)
def test_samples_are_full_repeatable_disjoint_and_well_formed(sdk, populations):
    source, population = populations[sdk]
    assert len({one.id for one in population}) == len(population)
    first, second = sample(population, 1), sample(population, 2)
    assert Counter(one.track for one in first) == Counter(one.track for one in second) == SIZES
    assert set(first).isdisjoint(second)
    assert sample(population[::-1], 2) == second
    for mutant in second:
        before = (source / mutant.path).read_bytes()
        assert mutant.apply(before) != before
        assert not sdk.parse(mutant.apply(before)).has_error, mutant.id


def test_each_label_names_a_mutant_and_gives_a_reason(populations):
    ids = {one.id for _, population in populations.values() for one in population}
    assert tables.labels()
    for id, (label, reason) in tables.labels().items():
        assert id in ids and label in (*tables.EXCUSES, "missed") and reason


def test_only_a_new_gap_counts_and_only_a_survivor_is_excused(populations, monkeypatch):
    population = [one for one in populations[PYTHON][1] if one.track == "structural"][:5]
    outcomes = ("killed", "inconclusive", "survived", "survived", "broken")
    verdicts = {one: Verdict(outcome, "") for one, outcome in zip(population, outcomes, strict=True)}
    excused = {one.id: ("equivalent", "refused elsewhere") for one in (population[0], population[2])}
    monkeypatch.setattr(tables, "labels", lambda: excused)
    row = "| **structural** | 5 | 4 | 1 | 1 | 1/4 = 25% | 1 | 0 | 1/3 = 33% |"
    assert row in tables.render(1, population, verdicts)
