// Package bearer is how pooltop's servers and clients carry a token. engine/serve and the remote host check tokens,
// and their clients give them.
package bearer

import (
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"net/http"
)

// ReadKeyHeader carries a [ReadKey]. It leaves Authorization free for a gateway's credentials.
const ReadKeyHeader = "Pooltop-Read-Key"

// Give puts a token on a request.
func Give(r *http.Request, token string) { r.Header.Set("Authorization", "Bearer "+token) }

// Check reports whether a request bears the token, and answers it if it does not.
func Check(w http.ResponseWriter, r *http.Request, token string) bool {
	if bears(r, token) {
		return true
	}
	w.Header().Set("WWW-Authenticate", "Bearer")
	http.Error(w, "the token is wrong or missing", http.StatusUnauthorized)
	return false
}

// ReadKey returns what a reader sends in place of the token. The key proves that the
// reader has the token, but a service that is sent another's key cannot write with it.
func ReadKey(token string) string {
	mac := hmac.New(sha256.New, []byte(token))
	mac.Write([]byte("read"))
	return hex.EncodeToString(mac.Sum(nil))
}

// MayRead reports whether a request bears the token or its ReadKey. No request bears an
// empty token.
func MayRead(r *http.Request, token string) bool {
	return token != "" && (bears(r, token) || sameSecret(r.Header.Get(ReadKeyHeader), ReadKey(token)))
}

func bears(r *http.Request, token string) bool {
	return sameSecret(r.Header.Get("Authorization"), "Bearer "+token)
}

// sameSecret compares digests, which takes the same time whatever the lengths.
func sameSecret(a, b string) bool {
	digestA := sha256.Sum256([]byte(a))
	digestB := sha256.Sum256([]byte(b))
	return subtle.ConstantTimeCompare(digestA[:], digestB[:]) == 1
}
