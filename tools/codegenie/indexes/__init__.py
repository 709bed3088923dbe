"""What other tools wrote: SCIP, SARIF and coverage reports."""
