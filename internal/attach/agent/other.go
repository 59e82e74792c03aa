//go:build !linux

package agent

import (
	"context"
	"errors"

	"github.com/pooltop/pooltop/internal/attach/hotspot"
)

func connect(context.Context, *hotspot.Probe) (*client, error) {
	return nil, errors.New("the agent can be reached only on Linux")
}
