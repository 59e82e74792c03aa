package web_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/pooltop/pooltop/internal/attach/web"
)

func TestATargetThatHangsIsGivenUp(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits out the silence")
	}
	for _, when := range []string{"before its header", "in its body"} {
		t.Run(when, func(t *testing.T) {
			t.Parallel()
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if when == "in its body" {
					w.(http.Flusher).Flush()
				}
				<-r.Context().Done()
			}))
			defer server.Close()
			client, _ := web.New(server.URL, nil)
			if _, err := client.Text(t.Context(), client.URL, "*/*"); err == nil || client.Sanitise(err).Error() != "no answer in 5s" {
				t.Error(err)
			}
		})
	}
}
