package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/internal/attach"
	"github.com/pooltop/pooltop/internal/attach/agent"
	"github.com/pooltop/pooltop/internal/attach/fleet"
	"github.com/pooltop/pooltop/internal/attach/hotspot"
	"github.com/pooltop/pooltop/internal/attach/optin"
	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/attach/web"
	"github.com/pooltop/pooltop/internal/printer"
)

type attachFlags struct {
	outputFlags
	attach.Options
	headers           credentials
	prometheus, match string
	record            recordFlags
	duration          time.Duration
	agent, readOnly   bool
}

func newAttach() *cobra.Command {
	var f attachFlags
	cmd := &cobra.Command{
		Use:   "attach [PID|URL]",
		Short: "Watch a running JVM, service or fleet",
		Long: "Watch a JVM by its pid, or whatever answers at a URL: a Go service with engine/serve, Actuator,\n" +
			"a Hystrix or Turbine stream, Prometheus metrics, or Go's pprof. With no target it lists the JVMs.\n" +
			"Piped, it prints one snapshot or, with --duration or --record, one whenever the findings change.\n\n" +
			credentialsHelp,
		Example: "  pooltop attach 4242\n  pooltop attach 4242 --agent\n" +
			"  pooltop attach http://127.0.0.1:8080 --json\n" +
			`  pooltop attach --prometheus http://127.0.0.1:9090 --match '{job="shop"}'`,
		Args: f.check,
		RunE: f.attach,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVar(&f.agent, "agent", false,
		"load an agent into the JVM, for exact queues, orphans and resizing; JDK 21 and later log a warning")
	flags.BoolVar(&f.readOnly, "read-only", false, "forbid every change")
	flags.StringVar(&f.prometheus, "prometheus", "",
		"watch every instance that the Prometheus server at `URL` scrapes")
	flags.StringVar(&f.match, "match", "", "or only those that match `SELECTOR`")
	f.headers.declare(cmd)
	flags.Var(positiveDurationFlag(&f.Every, time.Second), "every", "leave at least `TIME` between samples")
	declareTimeout(cmd, &f.Timeout)
	flags.Var(positiveDurationFlag(&f.duration, 0), "duration", "stop after `TIME`")
	f.record.declare(cmd)
	f.declareForView(cmd)
	return cmd
}

func (f *attachFlags) check(cmd *cobra.Command, args []string) error {
	switch {
	case len(args) > 1, len(args) == 1 && f.prometheus != "":
		return usageError(cmd, errors.New("name one target"))
	case f.match != "" && f.prometheus == "":
		return usageError(cmd, errors.New("--match needs --prometheus"))
	case f.agent && (len(args) == 0 || !isPID(args[0])):
		return usageError(cmd, errors.New("--agent needs the pid of a JVM"))
	default:
		return nil
	}
}

func isPID(target string) bool {
	_, err := strconv.ParseInt(target, 10, 32)
	return err == nil
}

// openJVM attaches to the JVM that has a pid, which isPID has accepted.
func openJVM(ctx context.Context, pid string, options attach.Options) (*hotspot.Probe, error) {
	number, _ := strconv.Atoi(pid)
	jvm, err := hotspot.Open(ctx, number, options.Every, options.Timeout)
	if err != nil {
		return nil, fmt.Errorf("cannot attach to %d: %w", number, err)
	}
	return jvm, nil
}

func (f *attachFlags) attachJVM(cmd *cobra.Command, pid string) error {
	jvm, err := openJVM(cmd.Context(), pid, f.Options)
	if err != nil {
		return err
	}
	defer jvm.Close()
	watched := optin.New(jvm, func(ctx context.Context) (optin.Agent, error) { return agent.Load(ctx, jvm) })
	defer watched.Close()
	if f.agent {
		_ = watched.LoadAgent(cmd.Context()) // the snapshots say why it failed
	}
	return f.watch(cmd, probe.Target{Probe: watched, Name: fmt.Sprint(jvm.PID, " ", jvm.Program)}, pid)
}

func (f *attachFlags) attach(cmd *cobra.Command, args []string) error {
	address := f.prometheus
	if len(args) > 0 {
		address = args[0]
	}
	if address == "" {
		jvms, err := hotspot.List()
		if err != nil {
			return err
		}
		if jvms == nil {
			jvms = []hotspot.JVM{} // so that the JSON is a list
		}
		return printResult(cmd.OutOrStdout(), jvms, f.json, listJVMs)
	}
	if isPID(address) && f.prometheus == "" {
		return f.attachJVM(cmd, address)
	}
	client, err := f.headers.client(address)
	if err != nil {
		return usageError(cmd, err)
	}
	defer client.CloseIdleConnections()
	found, err := f.probeAt(cmd.Context(), client)
	if err != nil {
		return fmt.Errorf("%s: %w", client.Name(), client.Sanitise(err))
	}
	target := probe.Target{Probe: found, Name: client.Name(), Sanitise: client.Sanitise}
	return f.watch(cmd, target, client.URL.Scheme+"://"+client.Name())
}

func (f *attachFlags) probeAt(ctx context.Context, client *web.Client) (probe.Probe, error) {
	if f.prometheus != "" {
		return fleet.Open(ctx, client, f.match, f.Every)
	}
	options := f.Options
	options.Token = token()
	return attach.Recognise(ctx, client, options)
}

func listJVMs(jvms []hotspot.JVM) string {
	if len(jvms) == 0 {
		return "No JVM is running that this user may attach to."
	}
	rows := [][]string{{"PID", "USER", "AGE", "PROGRAM"}}
	for _, jvm := range jvms {
		rows = append(rows, []string{strconv.Itoa(jvm.PID), jvm.User, ageOf(jvm), jvm.Program})
	}
	return printer.Columns(rows, "rlrl")
}

// ageOf returns a JVM's age in its two largest units, such as 3d4h.
func ageOf(jvm hotspot.JVM) string {
	const day = 24 * time.Hour
	age := time.Duration(jvm.AgeMillis.Value) * time.Millisecond
	switch {
	case !jvm.AgeMillis.Known:
		return "unknown"
	case age >= day:
		return fmt.Sprintf("%dd%dh", age/day, age%day/time.Hour)
	case age >= time.Hour:
		return fmt.Sprintf("%dh%dm", age/time.Hour, age%time.Hour/time.Minute)
	default:
		return age.Truncate(time.Second).String()
	}
}
