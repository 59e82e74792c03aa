// Package tasklog names the log records of tasks whose loss no caller hears of, and passes
// those records from a local host to the run that started the host.
//
// The engine logs with [Failed] and [Dropped]. The host logs through [NewRelayHandler], and
// the run shows each line that the handler writes.
package tasklog

import (
	"context"
	"io"
	"log/slog"
)

// The messages of the records.
const (
	Failed  = "task failed"
	Dropped = "task dropped, because there is no such pool"
)

// NewRelayHandler returns a handler that writes one line for each Failed or Dropped record,
// and discards every other record. A line has no time, no level and no stack.
func NewRelayHandler(w io.Writer) slog.Handler {
	shorten := func(_ []string, attr slog.Attr) slog.Attr {
		switch attr.Key {
		case slog.TimeKey, slog.LevelKey, "stack":
			return slog.Attr{}
		}
		return attr
	}
	return relayHandler{slog.NewTextHandler(w, &slog.HandlerOptions{ReplaceAttr: shorten})}
}

type relayHandler struct{ slog.Handler }

func (h relayHandler) Handle(ctx context.Context, record slog.Record) error {
	if record.Message != Failed && record.Message != Dropped {
		return nil
	}
	return h.Handler.Handle(ctx, record)
}

func (h relayHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return relayHandler{h.Handler.WithAttrs(attrs)}
}

func (h relayHandler) WithGroup(name string) slog.Handler {
	return relayHandler{h.Handler.WithGroup(name)}
}
