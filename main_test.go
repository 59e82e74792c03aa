package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"pooltop": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:  "testdata/script",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "properties": properties},
		Setup: func(env *testscript.Env) error {
			testdata, err := filepath.Abs("testdata")
			env.Setenv("CONFIGS", filepath.Join(testdata, "configs"))
			env.Setenv("THEORY", filepath.Join(testdata, "conformance", "theory"))
			return err
		},
	})
}

// exits CODE ARG... runs pooltop, and fails unless it exits with that code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code, err := 0, ts.Exec("pooltop", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	if ts.Check(err); strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit %d, want %s", code, args[0])
	}
}

// properties FROM TO copies what tune says in the application's own keys.
func properties(ts *testscript.TestScript, _ bool, args []string) {
	_, lines, _ := strings.Cut(ts.ReadFile(args[0]), "own keys:\n")
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(lines), 0o600))
}
