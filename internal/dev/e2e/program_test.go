//go:build unix

package e2e

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"regexp"
	"testing"
)

// A program is pooltop with its stdout and stderr on one pipe.
type program struct {
	*testing.T
	cmd   *exec.Cmd
	lines *bufio.Scanner
	said  string
}

func startProgram(t *testing.T, env []string, args ...string) *program {
	t.Helper()
	return start(t, binary, env, args...)
}

func start(t *testing.T, name string, env []string, args ...string) *program {
	t.Helper()
	ctx, kill := context.WithTimeout(t.Context(), patience)
	cmd := exec.CommandContext(ctx, name, args...)
	output, _ := cmd.StdoutPipe()
	cmd.Env, cmd.Stderr = append([]string{}, env...), cmd.Stdout
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		kill()
		_ = cmd.Wait()
	})
	return &program{T: t, cmd: cmd, lines: bufio.NewScanner(output)}
}

// says reads on to the next line that matches.
func (p *program) says(pattern string) string {
	p.Helper()
	for wanted := regexp.MustCompile(pattern); p.lines.Scan(); {
		p.said += p.lines.Text() + "\n"
		if wanted.MatchString(p.lines.Text()) {
			return p.lines.Text()
		}
	}
	p.Fatalf("it never said %s, but:\n%s", pattern, p.said)
	return ""
}

func (p *program) exits(code int) {
	p.Helper()
	for p.lines.Scan() {
		p.said += p.lines.Text() + "\n"
	}
	_ = p.cmd.Wait()
	if p.cmd.ProcessState.ExitCode() != code {
		p.Errorf("%v, want exit %d:\n%s", p.cmd.ProcessState, code, p.said)
	}
}

func write(t *testing.T, file, text string) string {
	t.Helper()
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}
