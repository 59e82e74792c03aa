// Package bearer is how pooltop's servers and clients carry a token.
package bearer

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
)

// Give puts a token on a request.
func Give(r *http.Request, token string) { r.Header.Set("Authorization", "Bearer "+token) }

// Check reports whether a request bears the token, and answers it if it does not.
func Check(w http.ResponseWriter, r *http.Request, token string) bool {
	// Comparing digests takes the same time whatever the lengths.
	got, want := sha256.Sum256([]byte(r.Header.Get("Authorization"))), sha256.Sum256([]byte("Bearer "+token))
	if subtle.ConstantTimeCompare(got[:], want[:]) == 1 {
		return true
	}
	w.Header().Set("WWW-Authenticate", "Bearer")
	http.Error(w, "the token is wrong or missing", http.StatusUnauthorized)
	return false
}
