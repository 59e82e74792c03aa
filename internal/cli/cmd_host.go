package cli

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"

	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/engine/process/remote"
	"github.com/pooltop/pooltop/internal/base/loopback"
	"github.com/pooltop/pooltop/internal/base/tasklog"
	"github.com/pooltop/pooltop/scenarios"
)

type hostFlags struct {
	listen, cert, key string
	maxProcesses      int
	untilEOF          bool
	relayLog          bool
}

func newHost() *cobra.Command {
	var f hostFlags
	cmd := &cobra.Command{
		Use:   "host",
		Short: "Run the processes that other pooltops send",
		Long: "Run the processes of pools whose host is this address, and stream their status back.\n" +
			"It needs a token in " + tokenVariable + ", and the runs that use it need the same one.",
		Example: "  " + tokenVariable + "=$(openssl rand -hex 16) pooltop host --listen 127.0.0.1:7878",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return f.serve(cmd) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.listen, "listen", "127.0.0.1:7878", "listen on `ADDR`; off loopback it needs TLS")
	flags.IntVar(&f.maxProcesses, "max", 64, "run at most `N` processes at once, and refuse more")
	flags.StringVar(&f.cert, "tls-cert", "", "serve TLS with the certificate in `FILE`")
	flags.StringVar(&f.key, "tls-key", "", "and its key in `FILE`")
	flags.BoolVar(&f.untilEOF, "until-eof", false, "end when stdin does, as the child of another program")
	flags.BoolVar(&f.relayLog, "relay-log", false, "log only lost tasks, for the run that started this host")
	flags.Lookup("relay-log").Hidden = true
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return cmd
}

func (f *hostFlags) serve(cmd *cobra.Command) error {
	if token() == "" {
		return errors.New("a host does not start without a token: set " + tokenVariable)
	}
	logger := slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
	if f.relayLog {
		logger = slog.New(tasklog.NewRelayHandler(cmd.ErrOrStderr()))
	}
	slog.SetDefault(logger)
	config := remote.ServerConfig{Token: token(), Max: f.maxProcesses, Decode: scenarios.DecodeProcess}
	host, err := remote.NewServer(config)
	if err != nil {
		return err
	}
	defer host.Close()
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	listener, scheme, err := f.openListener(ctx)
	if err != nil {
		return err
	}
	if f.untilEOF {
		go func() {
			defer stop()
			_, _ = io.Copy(io.Discard, cmd.InOrStdin()) // a read error also means that the parent has gone
		}()
	}
	server := newServer(host, logger)
	context.AfterFunc(ctx, func() { _ = server.Close() })
	fmt.Fprintf(cmd.OutOrStdout(), "listening on %s://%s\n", scheme, listener.Addr())
	err = server.Serve(listener)
	if ctx.Err() != nil {
		return nil // the server was closed on request
	}
	return err
}

// openListener listens with TLS if there is a certificate, and otherwise only on loopback.
func (f *hostFlags) openListener(ctx context.Context) (_ net.Listener, scheme string, _ error) {
	name, _, err := net.SplitHostPort(f.listen)
	if err != nil {
		return nil, "", fmt.Errorf("--listen needs HOST:PORT: %w", err)
	}
	if f.cert == "" {
		if !loopback.Is(name) {
			return nil, "", fmt.Errorf("%s is not on loopback, so the token would travel in the clear; "+
				"give --tls-cert and --tls-key", f.listen)
		}
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", f.listen)
		return listener, "http", err
	}
	certificate, err := tls.LoadX509KeyPair(f.cert, f.key)
	if err != nil {
		return nil, "", fmt.Errorf("reading %s and %s: %w", f.cert, f.key, err)
	}
	config := &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}
	listener, err := tls.Listen("tcp", f.listen, config)
	return listener, "https", err
}
