// Package cpu models a service's processor limit, such as a container's. The threads that compute share its [Cores]
// equally, and none gets more than one. Queueing theory calls that processor sharing.
//
// Package scenarios makes one Cores for each run, and the cpu step calls [Cores.Use].
package cpu
