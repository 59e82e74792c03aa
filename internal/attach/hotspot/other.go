//go:build !linux

package hotspot

import (
	"context"
	"fmt"
	"runtime"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump"
)

var errPlatform = fmt.Errorf("on %s pooltop cannot prove that a process is a JVM, so it does not attach by pid; "+
	"use jcmd PID Thread.print | pooltop dump -, or attach to a URL", runtime.GOOS)

type process struct{}

// List returns an error on this platform.
func List() ([]JVM, error) { return nil, errPlatform }

func attach(context.Context, int) (*process, error) { return nil, errPlatform }
func describe(pid int) JVM                          { return JVM{PID: pid} }

func (*process) send(context.Context, request) (reply, error)         { return reply{}, errPlatform }
func (*process) threadCPU(int64) (unknown watch.Maybe[time.Duration]) { return unknown }
func (*process) namePeers(context.Context, []threaddump.Thread)       {}
func (*process) files() Files                                         { return Files{} }
func (*process) close()                                               {}
