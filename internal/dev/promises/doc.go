// Package promises has only tests. They hold the project to its design, and to what it
// has released: the Go API, the commands and the file formats.
package promises
