// Package borrow lends things that a thread holds while its own work runs: one
// of a [Pool]'s slots, such as a connection, or a [Lock].
//
// The engine knows who holds each and who waits, so a watcher can name a leak or
// a deadlock. A Pool follows commons-pool: borrowers wait in turn, and get the
// slot that was returned last.
package borrow
