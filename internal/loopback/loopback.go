// Package loopback tells the addresses that stay on this machine.
package loopback

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// Is asks no resolver, whose answer could change before the first request.
func Is(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost")
}

// Only refuses a request that names any other host. A web page can point its own name at
// loopback, and would then be free to read the answers.
func Only(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !Is((&url.URL{Host: r.Host}).Hostname()) {
			http.Error(w, "this server answers only as localhost, or by its loopback address", http.StatusMisdirectedRequest)
			return
		}
		next.ServeHTTP(w, r)
	})
}
