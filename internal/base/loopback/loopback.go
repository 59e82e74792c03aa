// Package loopback keeps servers and tokens on this machine. Whatever listens, or sends a token or load, asks [Is].
package loopback

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// Is reports whether host is localhost or a loopback address. It asks no resolver, because a resolver's answer could
// change before the first request.
func Is(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost")
}

// Only returns a handler that refuses requests from web pages. A page can send a request to loopback, but the browser
// then says where the request is from. A page can also point its own host name at loopback and read the answers, so
// any other host name is refused too.
func Only(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		site := r.Header.Get("Sec-Fetch-Site")
		switch {
		case !Is((&url.URL{Host: r.Host}).Hostname()):
			const reason = "this server answers only as localhost, or by its loopback address"
			http.Error(w, reason, http.StatusMisdirectedRequest)
		case site == "cross-site" || site == "same-site" || r.Header.Get("Origin") != "":
			http.Error(w, "this server does not answer web pages", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}
