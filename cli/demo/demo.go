// Package demo runs a server on a throwaway folder, and fills its board with failures to fix.
// Every script really runs and every call is really made: the demo only uses the API, as a person would.
package demo

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"andon/cli/client"
	"andon/cli/serve"
	"andon/internal/config"
	"andon/internal/rundir"
)

//go:embed config.yaml
var configuration []byte

// Run serves until ctx ends, and then leaves no file and no process behind. It calls staged once the board is ready.
func Run(ctx context.Context, address string, staged func(home config.Home, signInLink string)) (err error) {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP) // Closing the terminal ends the demo too.
	defer stop()
	dir, err := os.MkdirTemp("", "andon-demo-")
	if err != nil {
		return err
	}
	home := config.Home(dir)
	defer func() { err = errors.Join(err, cleanUp(home)) }()
	if err := os.WriteFile(home.ConfigFile(), configuration, 0o600); err != nil {
		return err
	}
	w, err := newEnvironment(home)
	if err != nil {
		return err
	}
	defer w.close()

	group, serving := errgroup.WithContext(ctx)
	group.Go(func() error { return serve.Run(serving, serve.Options{Home: home, Address: address}) })
	group.Go(func() error {
		link, err := runScenario(serving, connect(home), w)
		if err != nil {
			return err
		}
		staged(home, link)
		return nil
	})
	err = group.Wait()
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// connect returns a client of the demo's server. It ignores ANDON_URL, which may name a real server.
func connect(home config.Home) *client.Client {
	return &client.Client{RetryFor: time.Minute, Find: func() (client.Server, error) {
		address, addressErr := home.ServerURL()
		token, tokenErr := home.AdminToken()
		if err := errors.Join(addressErr, tokenErr); err != nil {
			return client.Server{}, fmt.Errorf("%w: %w", client.ErrUnreachable, err)
		}
		return client.Server{URL: address, Token: token}, nil
	}}
}

// cleanUp stops the workers, which a real server would leave running, and removes the folder.
func cleanUp(home config.Home) error {
	_, err := rundir.StopAll(home.Runs())
	return errors.Join(err, os.RemoveAll(string(home)))
}
