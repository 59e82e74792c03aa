package web_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/attach/web"
)

func TestCredentialsDoNotFollowARedirectToAnotherOrigin(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "other saw:", r.Header.Get("Authorization"), r.Header.Get("X-Key"), r.Referer())
	}))
	defer other.Close()
	target := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "hunter2" || r.Header.Get("X-Key") != "k" {
			t.Errorf("the target got the headers %v", r.Header)
		}
		http.Redirect(w, r, other.URL, http.StatusFound)
	}))
	defer target.Close()

	client, err := web.New("ann:hunter2@"+target.Listener.Addr().String()+"/?key=1", http.Header{"X-Key": {"k"}})
	if err != nil {
		t.Fatal(err)
	}
	if got, err := client.Text(t.Context(), client.URL, "*/*"); got != "other saw:" || err != nil {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestSanitiseDropsTheURLAndMasksCredentials(t *testing.T) {
	client, err := web.New("http://ann:hunter2@shop.test/a/?key=1", http.Header{"X-Key": {"Bearer s3cret"}})
	if err != nil {
		t.Fatal(err)
	}
	failure := &url.Error{Op: "Get", URL: "http://shop.test/?key=1", Err: errors.New("bad hunter2 and s3cret")}
	if got := client.Sanitise(failure).Error(); got != "bad *** and ***" {
		t.Errorf("got %q", got)
	}
	if got := client.Name(); got != "shop.test/a" {
		t.Errorf("the name is %q", got)
	}
}

func TestABadURLIsRefusedWithoutBeingRepeated(t *testing.T) {
	for _, address := range []string{"ftp://ann:hunter2@shop.test", "http://ann:1/hunter2@shop.test", "http://"} {
		if _, err := web.New(address, nil); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gives the error %v", address, err)
		}
	}
}

func TestAWriteIsNotRedirected(t *testing.T) {
	target := httptest.NewServer(http.RedirectHandler("/elsewhere", http.StatusTemporaryRedirect))
	defer target.Close()
	client, err := web.New(target.URL, nil)
	if err != nil {
		t.Fatal(err)
	}
	write, err := http.NewRequestWithContext(t.Context(), http.MethodPost, target.URL, nil)
	if err != nil {
		t.Fatal(err)
	}
	write.Header.Set("Authorization", "Bearer token")
	if _, err := client.Do(write); err == nil || !strings.Contains(err.Error(), "a write is sent only") {
		t.Errorf("got the error %v", err)
	}
}
