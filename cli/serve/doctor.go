package serve

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"time"

	"andon/dispatcher/doctor"
	"andon/internal/config"
	"andon/internal/fault"
	"andon/internal/health"
	"andon/internal/task"
	"andon/internal/text"
)

// Checkup checks what a card of one profile will need, or of every profile if the name is empty.
func (h *host) Checkup(ctx context.Context, profile string) (health.Checkup, error) {
	checkup, err := h.checkSettings(ctx, h.inForce(), profile)
	if err != nil {
		return health.Checkup{}, err
	}
	h.store.RefreshPages()
	// A state changes by itself, so it is no part of the checkup that is kept.
	overview, err := h.store.Overview(ctx)
	if err != nil {
		return health.Checkup{}, err
	}
	statuses, err := h.store.Profiles.List(ctx)
	return checkup.WithStates(overview.Board, statuses), err
}

// StartCheckup checks a profile in the background, unless that is under way. The channel is closed at the end.
func (h *host) StartCheckup(profile string) <-chan struct{} {
	c := h.inForce()
	run := func() {
		// This fails only for a profile that a reload has just removed, which has no page to say so on.
		_, _ = h.checkSettings(context.Background(), c, profile)
	}
	return h.checkups.Start(profile, c.Policy, run, h.store.RefreshPages)
}

func (h *host) LatestCheckup(profile string) health.LatestCheckup {
	return h.checkups.Of(profile, h.store.Policy())
}

// inForce returns the configuration with the store's policy, which is the newer after [host.RecheckSandbox].
func (h *host) inForce() loadedConfig {
	c := *h.config.Load()
	c.Policy = h.store.Policy()
	return c
}

func (h *host) checkSettings(ctx context.Context, c loadedConfig, profile string) (health.Checkup, error) {
	names, err := profilesToCheck(c.Policy, profile)
	if err != nil {
		return health.Checkup{}, fault.New(fault.NotFound, "%v; if you have just added it, run `andon reload`", err)
	}
	home := h.options.Home
	d := doctor.Doctor{Home: home, Config: c.Config, Binary: home.Binary()}
	d.CheckFile = func(ctx context.Context) health.Finding { return h.checkConfigFile(ctx, c.source) }
	checkup := health.Checkup{At: time.Now()}
	checkup.Findings = d.Check(ctx, names)
	if ctx.Err() != nil {
		return health.Checkup{}, ctx.Err()
	}
	for _, name := range names {
		h.checkups.Save(name, c.Policy, checkup)
	}
	return checkup, nil
}

func profilesToCheck(policy *task.Policy, profile string) ([]string, error) {
	names := policy.ProfileNames()
	switch {
	case profile == "":
		return names, nil
	case slices.Contains(names, profile):
		return []string{profile}, nil
	default:
		return nil, fault.New(fault.NotFound, "there is no profile %s in config.yaml", text.Quote(profile))
	}
}

// checkConfigFile compares config.yaml with the text that is in force.
func (h *host) checkConfigFile(ctx context.Context, inForce []byte) health.Finding {
	onDisk, err := h.options.load()
	if err == nil {
		err = h.store.Triggers.CheckNames(ctx, onDisk.Policy)
	}
	switch {
	case err != nil:
		return refusedConfig(err, "correct the file, and run `andon reload`")
	case !haveSameSettings(inForce, onDisk.source, h.options.Home):
		return health.Finding{
			Subject: doctor.ConfigSubject, Status: health.FoundProblem,
			Summary: "it has changed, and the server still uses the old settings", Fix: "run `andon reload`",
		}
	default:
		return health.Finding{Subject: doctor.ConfigSubject, Status: health.FoundOK, Summary: "it is the one in force"}
	}
}

// haveSameSettings parses both texts, so that an edit of a comment is no difference.
func haveSameSettings(a, b []byte, home config.Home) bool {
	if bytes.Equal(a, b) {
		return true
	}
	first, firstErr := config.Parse(a, home)
	second, secondErr := config.Parse(b, home)
	return firstErr == nil && secondErr == nil && reflect.DeepEqual(first, second)
}

func refusedConfig(err error, fix string) health.Finding {
	return health.Finding{
		Subject: doctor.ConfigSubject, Status: health.FoundProblem,
		Summary: "the server would refuse it", Fix: fix, Detail: err.Error(),
	}
}

// CheckupWithoutServer checks what a server would find if it were started with this process's environment.
func CheckupWithoutServer(ctx context.Context, home config.Home, profile string) (health.Checkup, error) {
	file := health.Finding{Subject: doctor.ConfigSubject, Status: health.FoundOK, Summary: "it is valid"}
	c, loadErr := home.Load()
	if _, err := os.Stat(home.ConfigFile()); errors.Is(err, fs.ErrNotExist) {
		file.Status, file.Summary, file.Fix = health.FoundProblem, "there is none in "+string(home), "run `andon init`"
	} else if loadErr != nil {
		file = refusedConfig(loadErr, "correct the file")
	}
	checkup := health.Checkup{At: time.Now(), Findings: []health.Finding{file}}
	if file.Status != health.FoundOK {
		return checkup, nil
	}
	names, err := profilesToCheck(c.Policy, profile)
	if err != nil {
		return health.Checkup{}, err
	}
	self, err := os.Executable()
	if err != nil {
		return health.Checkup{}, err
	}
	c.Policy.SandboxProblem = sandboxProblem(c.Policy)
	d := doctor.Doctor{Home: home, Config: c, Binary: self}
	d.CheckFile = func(context.Context) health.Finding { return file }
	checkup.Findings = d.Check(ctx, names)
	return checkup, ctx.Err()
}
