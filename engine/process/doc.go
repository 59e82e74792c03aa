// Package process runs users' long jobs in pools, here or on another host.
//
// A [Manager] holds the pools. Each has a size, a queue and a limit per user.
// [Manager.Start] admits a [Definition] or refuses it at once, and returns a
// [Handle] on which the process's status can be read, awaited and cancelled.
// Whatever the process then does, errors and panics included, ends up on that
// handle and in the engine's log, and never reaches its starter.
//
// Package remote has a [Host] that is reached over HTTP.
package process
