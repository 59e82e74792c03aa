package jvmdump

import (
	"regexp"
	"strings"
)

// A counterPattern finds the worker's number in the names that do not simply end in it.
type counterPattern struct {
	// marker is in every name that pattern matches, and spares the other names the pattern.
	marker string
	// pattern captures what precedes the number and its punctuation, and what follows them.
	pattern *regexp.Regexp
}

// counterPatterns are tried in order. The last takes no name that has a later number, because in
// Container#0-3 the worker's number is the 3.
var counterPatterns = []counterPattern{
	// Spring Kafka's Container#0-2-C-1, where each consumer has an executor of its own
	{"-C-", regexp.MustCompile(`^(.*)-\d+-C-\d+()$`)},
	// WebLogic's [ACTIVE] ExecuteThread: '3' for queue: 'default'
	{"ExecuteThread: '", regexp.MustCompile(`^(?:\[\w+\] )?(ExecuteThread): '\d+'(.*)$`)},
	// RMI TCP Connection(5)-10.0.0.1
	{"Connection(", regexp.MustCompile(`^(RMI TCP Connection)\(\w+\).*()$`)},
	// Camel (shop) thread #3 - seda://orders2
	{" thread #", regexp.MustCompile(`^(.*) thread #\d+( - .*)$`)},
	// ActiveMQ's Thread-3 (ActiveMQ-client-global-threads)
	{"Thread-", regexp.MustCompile(`^Thread-\d+ \((.*)\)()$`)},
	// Elasticsearch's search[T#2], Jenkins's Timer [#2] and Grizzly's listener(2)
	{"]", regexp.MustCompile(`^(.*)\[(?:T?#)?\d+\]()$`)},
	{")", regexp.MustCompile(`^(.*)\(#?\d+\)()$`)},
	// Executor #2 for node
	{"#", regexp.MustCompile(`^(.*?) ?#\d+(\D+)$`)},
}

var (
	// coroutineSuffix is what Kotlin's debug mode adds to the name of a thread while it runs a coroutine.
	coroutineSuffix = regexp.MustCompile(` @[^@]*#\d+$`)
	// innerNumber captures what precedes and follows the last number of a name.
	innerNumber = regexp.MustCompile(`^(.*\D|)\d+(\D+)$`)
)

// withoutCounter returns a thread's name without the number by which a pool tells its workers apart.
func withoutCounter(name string) (stem string, found bool) {
	if strings.Contains(name, " @") {
		name = coroutineSuffix.ReplaceAllString(name, "")
	}
	for _, p := range counterPatterns {
		if !strings.Contains(name, p.marker) {
			continue
		}
		if match := p.pattern.FindStringSubmatch(name); match != nil {
			return match[1] + match[2], true
		}
	}
	stem = strings.TrimRight(name, "0123456789")
	return stem, stem != name
}

// withInnerNumberMasked rewrites io-3-worker as io-N-worker. It returns nothing for a name with no such number.
func withInnerNumberMasked(name string) string {
	match := innerNumber.FindStringSubmatch(name)
	if match == nil {
		return ""
	}
	return match[1] + "N" + match[2]
}
