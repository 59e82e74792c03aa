// Package loader feeds a bounded queue from a source of any size, as for a search
// reindex.
//
// A reader takes pages from the source and transforms each into entries. An
// executor puts one page's entries on the queue while the next page is read, and
// consumers take them off. At most two pages and the queue are in memory.
//
// A put that finds the queue full waits and tries again, a limited number of times.
// The first failure of any stage stops all the others, and is the run's error.
package loader
