// Package scenarios loads scenario files, runs them on the engine, and reports what happened. The
// pooltop command and Go programs both use it. docs/scenarios.md describes the format, and
// docs/commands.md the report.
//
// [Load] reads a file or a built-in scenario. [Scenario.Start] begins a [Run], which is a watch.Source
// and moves on as it is stepped. [Run.Report] sums the run up, with its findings and a verdict on each
// thing that the scenario expects.
package scenarios
