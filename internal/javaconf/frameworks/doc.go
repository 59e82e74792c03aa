// Package frameworks knows what the keys and the classes of Java's frameworks mean.
//
// [Read] turns a project's files into a javaconf.App, for the doctor and the importer. [Origin] goes the other way for
// pooltop tune: it turns a change to an imported scenario into the application's own keys.
//
// A block is the keys under one prefix, such as hystrix.threadpool.orders. A table lists the keys and the defaults of
// one kind of block, and gives each key a field, which is this package's short name for the key. Read then works in
// these steps:
//
//  1. The stack says which releases the application has, and so which tables anything reads (stack.go).
//  2. The keyIndex gives each property to the table that it was meant for, misspelt or not (keyindex.go). The
//     properties that nothing reads become findings (unreadkeys.go).
//  3. Package source finds what the Java and Kotlin set up (code.go).
//  4. Each framework binds its blocks, beans and objects to values (bind.go, codevalues.go). Of those it makes pools,
//     guards and clients, which it joins into chains, and it writes rows and findings to the report (report.go).
//
// To add a framework, write a file with its tables and its read function, as gateway.go is, and list both in
// frameworks.go.
package frameworks
