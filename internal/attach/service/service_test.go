package service_test

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/serve"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/service"
	"github.com/pooltop/pooltop/internal/dev/probetest"
)

func TestAWriteNeedsATokenAndAPrivateConnection(t *testing.T) {
	tests := []struct {
		scheme, token, want string
		requests            int
	}{
		{"https", "", "needs the service's token", 0},
		{"http", "s3cret", "in the clear", 0},
		{"https", "s3cret", "refused Bearer ***", 1},
	}
	for _, test := range tests {
		requests := 0
		client := probetest.Client(t, func(w http.ResponseWriter, r *http.Request) {
			requests++
			w.Header().Set(service.Header, "1")
			http.Error(w, "refused "+r.Header.Get("Authorization"), http.StatusForbidden)
		})
		client.URL.Scheme = test.scheme
		err := service.New(client, client.URL, test.token).Set(watch.Change{Path: "pools.p.core", Value: "2"})
		if !strings.Contains(fmt.Sprint(err), test.want) || requests != test.requests {
			t.Errorf("%+v: got the error %v after %d requests", test, err, requests)
		}
	}
}

func TestARefusedValueArrivesAsADiagnosticWithoutTheToken(t *testing.T) {
	const token = "s3cret-s3cret-s3cret"
	e := engine.New(clock.NewVirtual())
	defer e.Close()
	if _, err := e.NewPool("p", engine.Defaults(engine.JDK)); err != nil {
		t.Fatal(err)
	}
	handler := serve.Handler(e, serve.Config{Token: token, Logger: slog.New(slog.DiscardHandler)})
	client := probetest.Client(t, handler.ServeHTTP)
	client.URL.Scheme = "https"

	err := service.New(client, client.URL, token).Set(watch.Change{Path: "pools.p.core", Value: token})

	refusal, _ := errors.AsType[watch.Diagnostic](err)
	const want = `pools.p.core=***: expected a whole number, found "***"`
	if refusal.Path != "pools.p.core" || refusal.Error() != want {
		t.Errorf("the error is %#v, want %s", err, want)
	}
}
