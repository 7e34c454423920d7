package redact

import (
	"context"

	"andon/internal/access"
	"andon/internal/health"
)

// Checkup returns what the caller of ctx may see of a checkup.
func Checkup(ctx context.Context, c health.Checkup) health.Checkup {
	if access.May(ctx, access.Operate) {
		return c
	}
	return c.ForViewer()
}
