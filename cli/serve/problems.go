package serve

import (
	"context"
	"log/slog"
	"time"

	"andon/internal/health"
	"andon/internal/wait"
)

// diskCheckInterval is how often the server measures the free space on its disk.
const diskCheckInterval = 5 * time.Second

// report records the evidence of one of the server's problems, or that it is over if the evidence is empty.
// A failure is only logged, because a database that cannot be written is reported as an outage.
func (h *host) report(ctx context.Context, problemType health.Type, evidence string) (recorded bool) {
	err := h.store.SetServerProblem(context.WithoutCancel(ctx), problemType, evidence)
	if err != nil {
		slog.Error("a problem of the server's could not be recorded", "type", problemType, "error", err)
	}
	return err == nil
}

// reportError reports an error as the evidence of a problem, and nil as its end.
func (h *host) reportError(ctx context.Context, problemType health.Type, err error) {
	if err == nil {
		h.report(ctx, problemType, "")
	} else {
		h.report(ctx, problemType, err.Error())
	}
}

// watchDisk checks the free space until ctx ends.
func (h *host) watchDisk(ctx context.Context) {
	for wait.Sleep(ctx, diskCheckInterval) == nil {
		h.checkDisk(ctx)
	}
}

// checkDisk reports a disk that is nearly full. If the disk cannot be measured, it leaves the last report as it is.
func (h *host) checkDisk(ctx context.Context) {
	free, total, err := h.options.Home.DiskSpace()
	if err != nil {
		return
	}
	disk := health.Disk{Free: free, Total: total}
	if h.diskHadRoom && disk.Shortage(false) == "" {
		return
	}
	reported, err := h.store.ServerProblem(ctx, health.DiskSpace)
	if err != nil {
		return
	}
	shortage := disk.Shortage(reported != "")
	h.diskHadRoom = h.report(ctx, health.DiskSpace, shortage) && shortage == ""
}
