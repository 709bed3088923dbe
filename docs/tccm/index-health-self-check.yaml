# Asks each of the five kinds of query about rules_codegenie itself, to see that every index answers.
schema_version: "1"
task_class: index-health-self-check
required_probes: [index_health, dep_graph, import_graph, symbol_graph, test_inventory]
required_skills: []
confidence_floor:
  kind: degraded
  reason: The fast profile has no SCIP index, so references are matched by name.
derived_queries:
  - {compute: consumers_of, pkg: pydantic}
  - {compute: producers_of, pkg: codegenie}
  - {compute: reverse_lookup, module: codegenie_schemas.health}
  - {compute: refs_to, symbol: IndexClaim}
  - {compute: tests_exercising, symbol: "tools/codegenie/query/tccm.py:TCCMLoader"}
