package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/prometheus/client_golang/api"
	v1 "github.com/prometheus/client_golang/api/prometheus/v1"

	"github.com/pooltop/pooltop/internal/attach/web"
)

// A statusClient gives a refusal of credentials as a *web.StatusError. Package v1 keeps a status only as text.
type statusClient struct{ api.Client }

func (c statusClient) Do(ctx context.Context, request *http.Request) (*http.Response, []byte, error) {
	reply, body, err := c.Client.Do(ctx, request)
	if err == nil && (reply.StatusCode == http.StatusUnauthorized || reply.StatusCode == http.StatusForbidden) {
		err = &web.StatusError{Path: request.URL.Path, Code: reply.StatusCode}
	}
	return reply, body, err
}

// explain rewords the server's refusal of a query, and leaves any other error as it is.
func explain(err error) error {
	if status, answered := errors.AsType[*web.StatusError](err); answered && status.Code == http.StatusUnauthorized {
		return fmt.Errorf("it wants credentials: %w", err)
	}
	refusal, refused := errors.AsType[*v1.Error](err)
	switch {
	case !refused:
		return err
	case refusal.Type == v1.ErrBadData:
		_, cause, _ := strings.Cut(refusal.Msg, "parse error: ")
		return fmt.Errorf(`--match should be like {job="shop"}, and Prometheus says: %s`, cmp.Or(cause, refusal.Msg))
	default:
		return fmt.Errorf("it does not answer as a Prometheus server: %w", err)
	}
}
