// Package spring reads configuration files as Spring does: which files and documents apply, which spellings match a
// key, and which value wins. It does not know what any key means.
//
// Package project finds the files of each Project, and NewEnvironment combines a project's files into the main type,
// Environment. Package frameworks looks its keys up there.
//
// These files hold passwords, so no error or finding from this package quotes a value.
package spring
