// Shop is a small service with a Hystrix command that pooltop can watch.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/hystrix"
	"github.com/pooltop/pooltop/engine/serve"
)

func main() {
	address := flag.String("listen", "127.0.0.1:8080", "where to listen")
	flag.Parse()
	log.Fatal(run(*address))
}

func run(address string) error {
	pools := engine.New(clock.NewReal())
	defer pools.Close()
	if _, err := pools.NewPool("stock", engine.Defaults(engine.Hystrix)); err != nil {
		return err
	}
	config := hystrix.Defaults()
	config.Pool, config.Timeout = "stock", 100*time.Millisecond
	stock, err := hystrix.New(pools, "stock", config)
	if err != nil {
		return err
	}

	routes := http.NewServeMux()
	routes.HandleFunc("GET /stock", func(w http.ResponseWriter, r *http.Request) {
		answer, _ := hystrix.Run(r.Context(), stock, askWarehouse, guess) // guess never fails
		fmt.Fprintln(w, answer)
	})
	watching := serve.Handler(pools, serve.Config{Token: os.Getenv("POOLTOP_TOKEN")})
	routes.Handle("/pools/", http.StripPrefix("/pools", watching))

	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	fmt.Printf("pooltop attach http://%s/pools\n", listener.Addr())
	return (&http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}).Serve(listener)
}

// askWarehouse is slow, and ignores its context as many a client does.
func askWarehouse(context.Context) (string, error) {
	time.Sleep(time.Minute)
	return "in stock", nil
}

func guess(context.Context, error) (string, error) { return "probably in stock", nil }
