//go:build unix

package e2e

import (
	"io"
	"os"
	"os/exec"
	"reflect"
	"regexp"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// patience only bounds a test that is failing.
const patience = time.Minute

// A terminal is a program on a real pseudo-terminal, and an emulator of its screen.
// Like some real ones, it answers no queries.
type terminal struct {
	*testing.T
	cmd       *exec.Cmd
	pty, tty  *os.File
	firstMode *term.State
	screen    *vt.Emulator
	output    chan []byte
	raw       []byte
}

func startInTerminal(t *testing.T, cmd *exec.Cmd) *terminal {
	t.Helper()
	s := &terminal{T: t, cmd: cmd, screen: vt.NewEmulator(80, 24), output: make(chan []byte)}
	var err error
	s.pty, s.tty, err = pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	s.resize(80, 24)
	s.firstMode, _ = term.GetState(s.tty.Fd())
	cmd.Env = append([]string{"TERM=xterm-256color"}, cmd.Env...) // the last value of a name counts
	cmd.Stdin, cmd.Stdout, cmd.Stderr = s.tty, s.tty, s.tty
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_, _ = s.tty.Close(), s.pty.Close()
	})
	go func() { _, _ = io.Copy(io.Discard, s.screen) }()
	go func() { _, _ = io.Copy(s, s.pty) }()
	return s
}

// Write hands the program's output to the test's own goroutine.
func (s *terminal) Write(p []byte) (int, error) {
	select {
	case s.output <- append([]byte(nil), p...):
		return len(p), nil
	case <-s.Context().Done():
		return 0, io.ErrClosedPipe
	}
}

func (s *terminal) resize(width, height int) {
	s.screen.Resize(width, height)
	_ = pty.Setsize(s.tty, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)})
}

func (s *terminal) press(keys string) { _, _ = s.pty.WriteString(keys) }

func (s *terminal) until(what string, holds func() bool) {
	s.Helper()
	for deadline := time.After(patience); !holds(); {
		select {
		case p := <-s.output:
			s.raw = append(s.raw, p...)
			_, _ = s.screen.Write(p)
		case <-deadline:
			s.Fatalf("never saw %s:\n%s", what, s.screen.String())
		}
	}
}

func (s *terminal) sees(pattern string) {
	s.Helper()
	wanted := regexp.MustCompile(pattern)
	s.until(pattern, func() bool { return wanted.MatchString(s.screen.String()) })
}

func (s *terminal) exitsRestored(code int) {
	s.Helper()
	s.until("the normal screen", func() bool { return !s.screen.IsAltScreen() })
	go func() {
		for {
			select {
			case <-s.output:
			case <-s.Context().Done():
				return
			}
		}
	}()
	_ = s.cmd.Wait()
	if got := s.cmd.ProcessState.ExitCode(); got != code {
		s.Errorf("exit %d, want %d", got, code)
	}
	if mode, err := term.GetState(s.pty.Fd()); err != nil || !reflect.DeepEqual(mode, s.firstMode) {
		s.Errorf("the terminal's mode was not restored: %v", err)
	}
}
