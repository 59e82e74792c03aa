package bearer_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/pooltop/pooltop/internal/base/bearer"
)

func TestWhatEachCredentialAllows(t *testing.T) {
	const token = "secret"
	gives := func(given string) func(*http.Request) {
		return func(r *http.Request) { bearer.Give(r, given) }
	}
	givesReadKey := func(of string) func(*http.Request) {
		return func(r *http.Request) { r.Header.Set(bearer.ReadKeyHeader, bearer.ReadKey(of)) }
	}
	for name, test := range map[string]struct {
		prepare       func(*http.Request)
		reads, writes bool
	}{
		"the token":                 {gives(token), true, true},
		"its read key":              {givesReadKey(token), true, false},
		"its read key as the token": {gives(bearer.ReadKey(token)), false, false},
		"a prefix of the token":     {gives(token[:3]), false, false},
		"another token's read key":  {givesReadKey("other"), false, false},
		"nothing":                   {func(*http.Request) {}, false, false},
	} {
		request := httptest.NewRequest(http.MethodGet, "/", nil)
		test.prepare(request)
		reply := httptest.NewRecorder()

		reads := bearer.MayRead(request, token)
		writes := bearer.Check(reply, request, token)

		refused := reply.Code == http.StatusUnauthorized
		if reads != test.reads || writes != test.writes || refused == writes {
			t.Errorf("%s: reads %v, writes %v, and is answered %d", name, reads, writes, reply.Code)
		}
	}
}
