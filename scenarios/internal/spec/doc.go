// Package spec is the scenario format: it reads a file, checks it, and changes
// its settings by path.
//
// Each kind of entry lists its keys once, in its fields method. Reading a file,
// setting a path, listing the settings and the JSON Schema all use that list, so
// they cannot disagree.
package spec
