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

// Only keeps web pages out. One can send requests to loopback, though a browser then says
// where they are from. It can also point its own name there, and would be free to read the answers.
func Only(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch site := r.Header.Get("Sec-Fetch-Site"); {
		case !Is((&url.URL{Host: r.Host}).Hostname()):
			http.Error(w, "this server answers only as localhost, or by its loopback address", http.StatusMisdirectedRequest)
		case site == "cross-site" || site == "same-site" || r.Header.Get("Origin") != "":
			http.Error(w, "this server does not answer web pages", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}
