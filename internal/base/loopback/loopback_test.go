package loopback_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/pooltop/pooltop/internal/base/loopback"
)

func TestAWebPageIsNotAnswered(t *testing.T) {
	for _, test := range []struct {
		url, header, value string
		want               int
	}{
		{"http://127.0.0.1:1/", "Accept", "*/*", http.StatusNotFound},
		{"http://localhost:1/", "Sec-Fetch-Site", "none", http.StatusNotFound},
		{"http://[::1]:1/", "Sec-Fetch-Site", "cross-site", http.StatusForbidden},
		{"http://localhost:1/", "Sec-Fetch-Site", "same-site", http.StatusForbidden},
		{"http://localhost:1/", "Origin", "null", http.StatusForbidden},
		{"http://page.invalid:1/", "Sec-Fetch-Site", "same-origin", http.StatusMisdirectedRequest},
	} {
		request, reply := httptest.NewRequest(http.MethodGet, test.url, nil), httptest.NewRecorder()
		request.Header.Set(test.header, test.value)
		loopback.Only(http.NotFoundHandler()).ServeHTTP(reply, request)
		if reply.Code != test.want {
			t.Errorf("%+v: got %d", test, reply.Code)
		}
	}
}
