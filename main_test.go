package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/pooltop/pooltop/internal/dev/slowtest"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"pooltop": main}) }

// TestScripts runs the program as a user would. A script's long part follows the line "[!slow] stop".
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:  "testdata/script",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "properties": properties},
		Condition: func(name string) (bool, error) {
			if name != "slow" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return slowtest.Enabled(), nil
		},
		Setup: func(env *testscript.Env) error {
			testdata, err := filepath.Abs("testdata")
			env.Setenv("CONFIGS", filepath.Join(testdata, "configs"))
			env.Setenv("THEORY", filepath.Join(testdata, "conformance", "theory"))
			env.Setenv("DUMPS", filepath.Join(testdata, "dumps"))
			return err
		},
	})
}

// exits CODE ARG... runs pooltop, and fails unless it exits with that code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec("pooltop", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit %d, want %s", code, args[0])
	}
}

// properties FROM TO copies what tune says in the application's own keys.
func properties(ts *testscript.TestScript, _ bool, args []string) {
	_, lines, _ := strings.Cut(ts.ReadFile(args[0]), "own keys:\n")
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(lines), 0o600))
}
