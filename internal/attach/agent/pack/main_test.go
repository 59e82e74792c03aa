package main

import (
	"bytes"
	"errors"
	"os"
	"testing"

	"github.com/pooltop/pooltop/internal/dev/slowtest"
)

func TestTheCommittedJarIsBuiltFromTheSource(t *testing.T) {
	slowtest.Skip(t)
	built, err := build("../java")
	if errors.Is(err, errWrongJavac) && os.Getenv("POOLTOP_NO_SKIP") == "" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	committed, err := os.ReadFile("../" + jarName)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(built, committed) {
		t.Error("the jar is out of date; run go generate ./internal/attach/agent")
	}
}
