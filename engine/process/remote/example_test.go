package remote_test

import (
	"context"
	"fmt"
	"log/slog"
	"net/http/httptest"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/process"
	"github.com/pooltop/pooltop/engine/process/remote"
)

// The two sides agree on how a definition is written. Here it is a report's name.
func Example() {
	host, _ := remote.NewServer(remote.ServerConfig{
		Token: "secret", Max: 4, Logger: slog.New(slog.DiscardHandler),
		Decode: func(report string) (process.Definition, error) {
			return process.Definition{NewBody: func() engine.Task {
				return func(context.Context) error {
					fmt.Println("the host builds", report)
					return nil
				}
			}}, nil
		},
	})
	defer host.Close()
	server := httptest.NewServer(host)
	defer server.Close()

	e := engine.New(clock.NewReal())
	defer e.Close()
	manager, _ := process.NewManager(e)
	config := process.Defaults()
	config.Host, _ = remote.NewClient(e, server.URL, "secret")
	_, _ = manager.AddPool("reports", config)

	sales := process.Definition{Name: "report", Encode: func() (string, error) { return "sales", nil }}
	handle, _ := manager.Start(context.Background(), sales, "u1", "reports")
	fmt.Println("error:", handle.Wait(context.Background()))
	// Output:
	// the host builds sales
	// error: <nil>
}
