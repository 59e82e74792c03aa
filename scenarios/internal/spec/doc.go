// Package spec is the scenario format: it reads a file, checks it, changes its settings by
// path, and writes it back. [Read] returns the main type, [Scenario]. Package scenarios
// calls this package, and packages steps, load, backend and host read its entries.
//
// Each kind of entry binds its keys in a fields method. Reading a file, setting a path,
// listing the settings and the JSON Schema all use those fields. The keys that a live
// service also has come from package setting, and the kinds of step from package steps.
package spec
