// Package loopback tells the addresses that stay on this machine.
package loopback

import (
	"net/netip"
	"strings"
)

// Is asks no resolver, whose answer could change before the first request.
func Is(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost")
}
