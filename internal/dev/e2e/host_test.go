//go:build unix

package e2e

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/pooltop/pooltop/internal/dev/slowtest"
)

const token = "POOLTOP_TOKEN=secret"

func startHost(t *testing.T, flags ...string) (host *program, url string) {
	t.Helper()
	host = startProgram(t, []string{token}, append([]string{"host", "--listen", "127.0.0.1:0"}, flags...)...)
	return host, strings.TrimPrefix(host.says("listening on "), "listening on ")
}

// twoJobs has one process that takes so long, and one queued behind it.
func twoJobs(t *testing.T, host, takes string) string {
	t.Helper()
	return write(t, filepath.Join(t.TempDir(), "jobs.yaml"), fmt.Sprintf(`
pools: {default: {kind: process, queue: 1, host: %q}}
processes: {job: {do: [sleep: %s]}}
loads: {main: {at: 0s, count: 2, do: [start: job]}}
expect: {ended_by: done, pools.default.completed: 2}`, host, takes))
}

func TestAHostKilledInMidProcessFailsItAndFreesItsSlot(t *testing.T) {
	slowtest.Skip(t)
	t.Parallel()
	reasons := map[syscall.Signal]string{syscall.SIGKILL: "unexpected EOF|reset", syscall.SIGSTOP: "silent for 3s"}
	for signal, reason := range reasons {
		host, url := startHost(t)
		run := startProgram(t, []string{token}, "run", twoJobs(t, url, "forever"))
		host.says("process started")

		_ = host.cmd.Process.Signal(signal)

		run.says("process #1 failed: .*host .*(" + reason + "|EOF)")
		run.says("start process #2")
		run.says("process #2 failed: host .* cannot be reached")
		run.exits(0)
	}
}

func TestAHostServesTLSAndChecksTheToken(t *testing.T) {
	slowtest.Skip(t)
	t.Parallel()
	donor := httptest.NewTLSServer(nil) // for its certificate, which is valid for loopback
	donor.Close()
	secret, _ := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	asFile := func(kind string, der []byte) string {
		encoded := pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})
		return write(t, filepath.Join(t.TempDir(), "file.pem"), string(encoded))
	}
	cert := asFile("CERTIFICATE", donor.Certificate().Raw)
	_, url := startHost(t, "--tls-cert", cert, "--tls-key", asFile("PRIVATE KEY", secret))
	jobs := twoJobs(t, url, "1ms")

	startProgram(t, []string{token}, "run", jobs).says("process #1 failed: .*certificate")
	if runtime.GOOS != "linux" {
		t.Skip("only there does SSL_CERT_FILE choose the trusted certificates")
	}
	startProgram(t, []string{token, "SSL_CERT_FILE=" + cert}, "run", jobs).says("finish process #2")
	wrongToken := startProgram(t, []string{"POOLTOP_TOKEN=wrong", "SSL_CERT_FILE=" + cert}, "run", jobs)
	wrongToken.says("process #1 failed: .*refused the token")
}

func TestALocalHostEndsWithItsRun(t *testing.T) {
	slowtest.Skip(t)
	t.Parallel()
	s := startInTerminal(t, exec.Command(binary, "run", twoJobs(t, "local", "forever")))
	s.sees(`pid \d+ +running`)
	pid, _ := strconv.Atoi(regexp.MustCompile(`pid (\d+)`).FindStringSubmatch(s.screen.String())[1])
	s.press("c")
	s.sees(`(?s)#2 .* running.*#1 .* cancelled`)
	s.press("q")
	s.exitsRestored(0)
	if err := syscall.Kill(pid, 0); err == nil {
		t.Errorf("the host, %d, is still there", pid)
	}
}

func TestTheErrorOfATaskThatAProcessForgotIsNotLost(t *testing.T) {
	slowtest.Skip(t)
	t.Parallel()
	startProgram(t, nil, "run", write(t, filepath.Join(t.TempDir(), "jobs.yaml"), `
pools: {default: {kind: process, host: local}, mail: {}}
processes: {job: {do: [{submit: mail, do: [fail: no stamp]}, sleep: forever]}}
loads: {main: {at: 0s, do: [start: job]}}`)).says(`on the local host: .*worker=mail-thread-1 error="no stamp"`)
}
