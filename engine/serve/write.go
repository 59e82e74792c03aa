package serve

import (
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/bearer"
	"github.com/pooltop/pooltop/internal/base/limits"
)

var (
	errNoToken    = errors.New("writes are off, because the service was given no token")
	errNoSettings = errors.New("this source has no settings")
	errNoActions  = errors.New("this source has no actions")
	errNotChanges = errors.New(`expected a list such as [{"path": "pools.orders.core", "value": "20"}]`)
	errNotAction  = errors.New(`expected an action such as {"verb": "purge", "target": "orders"}`)
)

// A source may have either of these parts of watch.Controls without the other.
type (
	settable interface {
		Settings() []watch.Setting
		Set(changes ...watch.Change) error
	}
	actor interface {
		Do(action watch.Action) error
	}
)

func (h *handler) set(w http.ResponseWriter, r *http.Request) {
	write, allowed := h.beginWrite(w, r)
	if !allowed {
		return
	}
	source, isSettable := h.source.(settable)
	var changes []watch.Change
	switch {
	case !isSettable:
		write.refuse(http.StatusForbidden, errNoSettings)
	case json.Unmarshal(write.body, &changes) != nil || len(changes) == 0:
		write.refuse(http.StatusBadRequest, errNotChanges)
	default:
		write.log = write.log.With("changes", describe(changes))
		h.endWrite(write, source.Set(changes...))
	}
}

func (h *handler) do(w http.ResponseWriter, r *http.Request) {
	write, allowed := h.beginWrite(w, r)
	if !allowed {
		return
	}
	source, isActor := h.source.(actor)
	var action watch.Action
	switch {
	case !isActor:
		write.refuse(http.StatusForbidden, errNoActions)
	case json.Unmarshal(write.body, &action) != nil || action.Verb == "" || action.Target == "":
		write.refuse(http.StatusBadRequest, errNotAction)
	default:
		write.log = write.log.With("action", watch.Printable(action.String()))
		h.endWrite(write, source.Do(action))
	}
}

// A write is one request to change the source. It is logged once, whether it is made or refused.
type write struct {
	response http.ResponseWriter
	request  *http.Request
	body     []byte
	log      *slog.Logger
}

// beginWrite checks a request's token, and reads its body. If the write is not allowed, it has been answered.
func (h *handler) beginWrite(response http.ResponseWriter, request *http.Request) (w *write, allowed bool) {
	w = &write{response: response, request: request, log: h.Logger.With("from", request.RemoteAddr)}
	if h.Token == "" {
		w.refuse(http.StatusForbidden, errNoToken)
		return nil, false
	}
	if !bearer.Check(response, request, h.Token) {
		w.log.Warn("refused a change", "error", "the token is wrong or missing")
		return nil, false
	}
	// Not every ResponseWriter has a deadline.
	_ = http.NewResponseController(response).SetReadDeadline(time.Now().Add(ioTimeout))
	var err error
	w.body, err = io.ReadAll(http.MaxBytesReader(response, request.Body, int64(limits.ChangeBytes.Max)))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		w.refuse(http.StatusRequestEntityTooLarge, limits.ChangeBytes)
	} else if err != nil {
		w.refuse(http.StatusBadRequest, err)
	}
	return w, err == nil
}

// endWrite answers a write with the source's refusal or, if that is nil, with the settings.
func (h *handler) endWrite(w *write, refusal error) {
	diagnostic, isDiagnostic := errors.AsType[watch.Diagnostic](refusal)
	switch {
	case refusal == nil:
		w.log.Info("made a change")
		h.settings(w.response, w.request)
	case isDiagnostic && diagnostic.Path != "" && w.request.Header.Get("Accept") == "application/json":
		w.log.Warn("refused a change", "error", refusal)
		w.response.Header().Set("Content-Type", "application/json")
		w.response.WriteHeader(http.StatusUnprocessableEntity)
		_ = json.NewEncoder(w.response).Encode(diagnostic) // it fails only if the client has left
	default:
		w.refuse(http.StatusUnprocessableEntity, refusal)
	}
}

func (w *write) refuse(status int, err error) {
	w.log.Warn("refused a change", "error", err)
	http.Error(w.response, err.Error(), status)
}

func describe(changes []watch.Change) (lines []string) {
	for _, c := range changes {
		if c.Reset {
			c.Value = "default"
		}
		lines = append(lines, watch.Printable(c.String()))
	}
	return lines
}
