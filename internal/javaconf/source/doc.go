// Package source finds the objects that Java and Kotlin code sets up, with a tokenizer and no compiler.
//
// Package frameworks calls [Read], and knows what the result means. That is a [Program], in which each [Object] has
// the calls that were made on it.
//
// Read works in two passes. The first makes an outline of every file, which is its classes, fields and methods, with
// each body left as a span of tokens (token.go, span.go, outline.go). The second interprets the files that name
// something of interest (reader.go). Each bean, each class's setting up and each other method is an entry, which runs
// in a frame (statement.go, expression.go, call.go). Literals, constants, arithmetic, injected properties and beans,
// and calls of the project's own methods all give a [Value].
//
// The interpreter errs towards not knowing, and has a word for each kind of doubt:
//
//   - A value is Unknown if it depends on a branch, on a caller or on a library.
//   - A call is Uncertain if it may be skipped or put off.
//   - An object is Undecided if it may never be made.
//   - An object has Escaped if it was handed to code that is not followed, and that may have set it up further.
//   - An object is foreign if it was made outside the project.
//   - A call is untraced if its receiver cannot be identified.
package source
